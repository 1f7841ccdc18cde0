#include "designer/panels/time_chart.hpp"

#include <QPainter>

#include "designer/core/text.hpp"
#include "designer/look/theme.hpp"

namespace millrace::designer {

TimeChart::TimeChart() {
  setFixedWidth(270);
  setToolTip("The time that all threads together spent in each node.");
  hide();
}

void TimeChart::show_run(const Run& run) {
  bars_.clear();
  for (const std::string& name : run.ended())
    bars_.emplace_back(run.node(name)->end["busy_seconds"].toDouble(), qt(name));
  std::ranges::sort(bars_, std::greater());
  setVisible(!bars_.empty());
  update();
}

void TimeChart::paintEvent(QPaintEvent* /*event*/) {
  constexpr int kNameWidth = 96;
  constexpr int kFigureWidth = 64;
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.fillRect(rect(), theme().base);
  painter.fillRect(0, 0, 1, height(), theme().border);
  QRect line(12, 1, width() - 24, fontMetrics().height() + 7);
  painter.setPen(theme().muted);
  painter.drawText(line, Qt::AlignVCenter, "Where the time went");
  for (const auto& [seconds, name] : bars_) {
    line.translate(0, line.height());
    if (line.bottom() > height()) break;
    painter.setPen(theme().text);
    painter.drawText(line, Qt::AlignVCenter, fontMetrics().elidedText(name, Qt::ElideRight, kNameWidth - 6));
    painter.setPen(theme().muted);
    painter.drawText(line, Qt::AlignVCenter | Qt::AlignRight,
                     seconds < 1 ? QString("%1 ms").arg(1000 * seconds, 0, 'f', seconds < 0.01 ? 2 : 0)
                                 : QString("%1 s").arg(seconds, 0, 'f', 1));
    const double length = (line.width() - kNameWidth - kFigureWidth) * seconds / std::max(bars_[0].first, 1e-9);
    painter.setPen(Qt::NoPen);
    painter.setBrush(mix(theme().base, theme().accent, 0.75F));
    painter.drawRoundedRect(QRectF(line.left() + kNameWidth, line.center().y() - 4, std::max(length, 2.0), 10), 2, 2);
  }
}

}  // namespace millrace::designer
