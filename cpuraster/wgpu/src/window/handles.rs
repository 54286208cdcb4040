//! The handles of a window that belongs to the program.

#![allow(unsafe_code, reason = "wgpu gives a backend raw handles")]

use raw_window_handle::{
    DisplayHandle, HandleError, HasDisplayHandle, HasWindowHandle, RawDisplayHandle,
    RawWindowHandle, WindowHandle,
};

#[derive(Clone, Copy)]
pub struct Handles {
    display: RawDisplayHandle,
    window: RawWindowHandle,
}

// SAFETY: wgpu makes surfaces only of windows that are `Send` and `Sync`, or whose owner has vouched for that.
unsafe impl Send for Handles {}
// SAFETY: As for `Send`.
unsafe impl Sync for Handles {}

impl Handles {
    /// # Safety
    /// The display and the window must outlive every copy of the result, and be usable from any thread.
    pub unsafe fn new(display: RawDisplayHandle, window: RawWindowHandle) -> Self {
        Self { display, window }
    }
}

impl HasDisplayHandle for Handles {
    fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
        // SAFETY: The caller of `new` keeps the display alive.
        Ok(unsafe { DisplayHandle::borrow_raw(self.display) })
    }
}

impl HasWindowHandle for Handles {
    fn window_handle(&self) -> Result<WindowHandle<'_>, HandleError> {
        // SAFETY: The caller of `new` keeps the window alive.
        Ok(unsafe { WindowHandle::borrow_raw(self.window) })
    }
}
