#include "designer/panels/histogram_view.hpp"

#include <QPainter>
#include <cmath>

#include "designer/core/text.hpp"
#include "designer/look/theme.hpp"

namespace millrace::designer {

HistogramView::HistogramView() {
  setAccessibleName("Histogram");
  setToolTip("Heights are logarithmic, so that a few rows still show beside many.");
  setMinimumWidth(200);
}

void HistogramView::show_bars(std::vector<Bar> bars, std::optional<Marker> marker) {
  bars_ = std::move(bars);
  marker_ = std::move(marker);
  qint64 below = 0;
  qint64 above = 0;
  for (std::size_t i = 0; i < bars_.size() && marker_; ++i)
    (static_cast<double>(i) + 0.5 < place_of(marker_->value) ? below : above) += bars_[i].count;
  setAccessibleDescription(
      marker_ ? QString("%1 %2: about %3 below, %4 above")
                    .arg(marker_->title, QString::number(marker_->value), grouped(below), grouped(above))
              : "");
  update();
}

double HistogramView::place_of(double value) const {
  const auto next = std::ranges::upper_bound(bars_, value, {}, &Bar::from);
  if (next == bars_.begin()) return 0;
  const double within = next != bars_.end() ? (value - next[-1].from) / (next->from - next[-1].from) : 0;
  return static_cast<double>(next - bars_.begin() - 1) + within;
}

void HistogramView::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), theme().base);
  if (bars_.empty()) return;
  painter.setFont(font_of(0.8));
  const int line = painter.fontMetrics().height();
  const QRectF plot = QRectF(rect()).adjusted(28, 2 * line + 10, -28, -line - 6);
  const double pitch = plot.width() / static_cast<double>(bars_.size());
  const double tallest =
      std::log1p(static_cast<double>(std::max<qint64>(std::ranges::max(bars_, {}, &Bar::count).count, 1)));
  const double marked = marker_ ? place_of(marker_->value) : 0;

  // A label that would touch the one before it is left out.
  const auto write = [&](const QString& text, double middle, double top, double& taken) {
    const double width = painter.fontMetrics().horizontalAdvance(text);
    if (middle - width / 2 < taken) return;
    painter.drawText(QRectF(middle - width, top, 2 * width, line), Qt::AlignCenter, text);
    taken = middle + width / 2 + 5;
  };
  painter.setPen(theme().muted);
  double edges_end = 0;
  double counts_end = 0;
  for (double i = 0; const Bar& bar : bars_) {
    const double height = plot.height() * std::log1p(static_cast<double>(bar.count)) / tallest;
    const QRectF box(plot.left() + i * pitch + 1, plot.bottom() - height, pitch - 2, height);
    painter.fillRect(
        box, ++i - 0.5 < marked ? mix(theme().base, theme().muted, 0.45F) : mix(theme().base, theme().accent, 0.75F));
    write(QString::number(bar.from, 'g',
                          bar.from > 0.995 && bar.from < 1 ? 5
                          : bar.from < 1                   ? 2
                                                           : 6),
          box.left(), plot.bottom() + 3, edges_end);
    if (bar.count > 0) write(grouped(bar.count), box.center().x(), box.top() - line, counts_end);
  }
  painter.fillRect(QRectF(plot.left(), plot.bottom(), plot.width(), 1), theme().border);
  if (!marker_) return;
  const double x = plot.left() + marked * pitch;
  painter.fillRect(QRectF(x - 1, line + 6, 2, plot.bottom() - line - 4), theme().text);
  painter.setPen(theme().text);
  painter.setFont(font_of(0.85, true));
  const double half = painter.fontMetrics().horizontalAdvance(accessibleDescription()) / 2.0 + 4;
  painter.drawText(QRectF(std::max(std::min(x - half, width() - 2 * half), 0.0), 2, 2 * half, line + 2),
                   Qt::AlignCenter, accessibleDescription());
}

}  // namespace millrace::designer
