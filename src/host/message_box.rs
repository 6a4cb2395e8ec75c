//! A Windows game that has no console shows why it has stopped in a message box.

use std::os::windows::io::AsRawHandle;

fn has_console() -> bool {
    !std::io::stderr().as_raw_handle().is_null()
}

pub(super) fn show(title: &str, message: String) {
    if !has_console() {
        let dialog = rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error).set_title(title);
        let dialog = dialog.set_description(message);
        // On the game's own thread, the box would hand the window its events in the middle of a frame.
        _ = std::thread::spawn(move || dialog.show()).join();
    }
}

/// Those of other threads are left to whoever waits for them.
pub(super) fn show_panics(title: String) {
    let (earlier, thread) = (std::panic::take_hook(), std::thread::current().id());
    std::panic::set_hook(Box::new(move |panic| {
        earlier(panic);
        if std::thread::current().id() == thread {
            show(&title, panic.to_string());
        }
    }));
}
