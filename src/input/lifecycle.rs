//! Whether the player is there.

/// A change in how much of the player's attention a game has. [`Context::add_lifecycle_listener`](crate::Context::add_lifecycle_listener)
/// tells of each.
///
/// They nest: a game loses the focus before it is suspended, and is hidden by then too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Lifecycle {
    /// The keyboard has gone to another window. Every button has been released, and gamepads are not heard.
    FocusLost,
    /// The keyboard is back.
    FocusGained,
    /// The window has been minimised or wholly covered. The game goes on at a few frames a second, and is not drawn.
    Hidden,
    /// Some of the window can be seen again.
    Shown,
    /// A phone has put the game in the background, or a browser its tab. It is silent and has no frames until it is resumed, and
    /// it may be ended with no further word. **Save now.**
    Suspending,
    /// Frames and sound are about to go on.
    Resumed,
    /// The game has quit, or its window or tab is being closed. Each screen's `exit` comes next.
    Closing,
}

/// What those changes have come to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Presence {
    pub is_focused: bool,
    pub is_hidden: bool,
    pub is_suspended: bool,
}

impl Presence {
    pub const HERE: Self = Self { is_focused: true, is_hidden: false, is_suspended: false };
    pub const SUSPENDED: Self = Self { is_focused: false, is_hidden: true, is_suspended: true };

    pub fn after(self, change: Lifecycle) -> Self {
        match change {
            Lifecycle::FocusLost | Lifecycle::FocusGained => {
                Self { is_focused: change == Lifecycle::FocusGained, ..self }
            }
            Lifecycle::Hidden | Lifecycle::Shown => Self { is_hidden: change == Lifecycle::Hidden, ..self },
            Lifecycle::Suspending | Lifecycle::Resumed => {
                Self { is_suspended: change == Lifecycle::Suspending, ..self }
            }
            Lifecycle::Closing => self,
        }
    }

    /// The changes that lead to another, in the order that they nest in.
    pub fn changes_to(self, next: Self) -> impl Iterator<Item = Lifecycle> {
        use Lifecycle::*;
        let order = [FocusLost, Hidden, Suspending, Resumed, Shown, FocusGained];
        order.into_iter().filter(move |&change| self.after(change) != self && next.after(change) == next)
    }
}
