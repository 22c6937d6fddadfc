#pragma once

namespace lbpw::figures {

/// For programs without a window: makes the off-screen application that drawing needs, unless there is an application
/// already. Call it on the main thread. It needs no display.
void prepareToDraw();

}  // namespace lbpw::figures
