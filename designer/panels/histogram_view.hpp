// Counts as bars, with a line at the value of a parameter.
#pragma once

#include <QWidget>
#include <optional>

namespace millrace::designer {

class HistogramView : public QWidget {
 public:
  struct Bar {
    double from;  // It reaches to the next one's.
    qint64 count;
  };
  struct Marker {
    QString title;
    double value;
  };

  HistogramView();

  void show_bars(std::vector<Bar> bars, std::optional<Marker> marker);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  // In bars from the left.
  double place_of(double value) const;

  std::vector<Bar> bars_;
  std::optional<Marker> marker_;
};

}  // namespace millrace::designer
