// Bars for the nodes that a run spent most time in.
#pragma once

#include <QWidget>

#include "designer/core/run.hpp"

namespace millrace::designer {

class TimeChart : public QWidget {
 public:
  TimeChart();

  void show_run(const Run& run);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  std::vector<std::pair<double, QString>> bars_;  // Seconds and names, the longest first.
};

}  // namespace millrace::designer
