// One job's tab: its palette, canvas, form and panels, which all follow the selection.
#pragma once

#include <QSplitter>
#include <QTabWidget>

#include "designer/canvas/canvas.hpp"
#include "designer/canvas/palette.hpp"
#include "designer/forms/form.hpp"
#include "designer/panels/preview.hpp"
#include "designer/panels/reports.hpp"
#include "designer/panels/yaml_view.hpp"

namespace millrace::designer {

class JobPage : public QWidget {
 public:
  enum Panel : std::uint8_t { kPreview, kProblems, kLog, kVariables, kStatistics };

  JobPage(const Installed& installed, const QString& path, std::string text);
  ~JobPage() override;

  Workspace& workspace() { return workspace_; }
  Palette* node_types() const { return palette_; }
  Canvas* canvas() const { return canvas_; }
  YamlView* yaml() const { return yaml_; }
  Form* form() const { return form_; }
  QTabWidget* panels() const { return panels_; }
  Preview* preview() const { return preview_; }
  Banner* banner() const { return banner_; }

  // Nothing is being checked, previewed or run.
  bool is_idle();
  // With no node, the job.
  void lead_to(const std::string& node, const Path& path = {});
  void lead_to(const Problem& problem);

 private:
  void arrange();
  void follow_selection();
  void show_flaw();
  void follow_run();

  Workspace workspace_;
  QSplitter* parts_ = new QSplitter;
  Banner* banner_ = new Banner;
  Banner* flaw_ = new Banner;
  Palette* palette_;
  Canvas* canvas_;
  YamlView* yaml_;
  QWidget* side_ = new QWidget;
  Form* form_ = nullptr;
  QTabWidget* panels_ = new QTabWidget;
  Preview* preview_;
};

}  // namespace millrace::designer
