// Where runs take place. This is the user's choice, and no part of a job.
#pragma once

#include <QDialog>

namespace millrace::designer {

// For `millrace run`.
QStringList engine_arguments();

// Accepting it saves the settings.
QDialog* make_run_settings(QWidget* parent);

}  // namespace millrace::designer
