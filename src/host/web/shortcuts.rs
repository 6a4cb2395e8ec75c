//! The keys that stay the browser's, unless the game has a use for them.

use web_sys::KeyboardEvent;

use crate::input::{Key, KeySet};

const ALONE: [(&str, Key); 3] = [("F5", Key::F5), ("F11", Key::F11), ("F12", Key::F12)];
/// With Control or Command: reloading, the address bar, the developer's tools and zooming.
const WITH_A_MODIFIER: [(&str, Key); 7] = [
    ("r", Key::R),
    ("l", Key::L),
    ("i", Key::I),
    ("j", Key::J),
    ("-", Key::Minus),
    ("=", Key::Equal),
    ("0", Key::Digit0),
];

pub(super) fn is_the_browsers(event: &KeyboardEvent, in_use: KeySet) -> bool {
    let name = event.key();
    let among = |keys: &[(&str, Key)]| keys.iter().find(|key| key.0.eq_ignore_ascii_case(&name)).map(|key| key.1);
    let modifiers =
        if event.meta_key() { [Key::SuperLeft, Key::SuperRight] } else { [Key::ControlLeft, Key::ControlRight] };
    match (among(&ALONE), among(&WITH_A_MODIFIER).filter(|_| event.ctrl_key() || event.meta_key())) {
        (Some(key), _) => !in_use.has(key),
        (_, Some(key)) => !(in_use.has(key) && modifiers.into_iter().any(|modifier| in_use.has(modifier))),
        _ => false,
    }
}
