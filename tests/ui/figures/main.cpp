#include <gmock/gmock.h>

#include "ui/figures/export/headless.hpp"
#include "ui/views/widgets/theme.hpp"

int main(int argc, char** argv) {
  ::testing::InitGoogleMock(&argc, argv);
  lbpw::figures::prepareToDraw();
  lbpw::ui::prepareApplication();
  // The off-screen platform reports each window-manager request that it ignores.
  qInstallMessageHandler([](QtMsgType /*type*/, const QMessageLogContext& /*context*/, const QString& text) {
    if (!text.startsWith("This plugin does not support")) ADD_FAILURE() << text.toStdString();
  });
  return RUN_ALL_TESTS();
}
