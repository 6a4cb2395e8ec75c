//! Makes the real window what the game wants it to be.

use std::time::Duration;

use glam::Vec2;
use winit::dpi::{LogicalSize, PhysicalPosition, PhysicalSize};
use winit::event_loop::ActiveEventLoop;
use winit::window::{CursorIcon, CustomCursor, Fullscreen, Icon, Window, WindowAttributes};

use super::{Instant, geometry};
use crate::base::report::report;
use crate::draw::Image;
use crate::game::{self, Cursor};
use crate::host::live::Place;

/// Browsers pass over a larger cursor.
const LARGEST_CURSOR: f32 = 128.0;
const LARGEST_ICON: f32 = 256.0;
/// A browser says nothing when it refuses fullscreen. One that has not granted it in so long has refused.
const FULLSCREEN_PATIENCE: Duration = Duration::from_secs(1);

/// What can be said only as a window is made.
pub(in crate::host) struct Opening {
    /// In logical pixels.
    pub size: Vec2,
    /// Whether it keeps that size on a smaller screen.
    pub is_exact: bool,
    pub app_id: Option<String>,
    /// Of the window that this one takes over from.
    pub place: Option<Place>,
}

impl Opening {
    pub(super) fn attributes(&self, wanted: &game::Window, events: &ActiveEventLoop) -> WindowAttributes {
        let mut attributes = Window::default_attributes().with_title(title(wanted)).with_resizable(wanted.resizable);
        // A phone or a page gives a window all the room that there is.
        if !cfg!(any(target_arch = "wasm32", target_os = "ios", target_os = "android")) {
            let size = if self.is_exact { self.size } else { geometry::opening_size(self.size, events) };
            let size = size.max(min_size(wanted));
            attributes = attributes.with_inner_size(LogicalSize::new(size.x, size.y));
        }
        if let Some(Place { corner, size, is_maximized, is_focused }) = self.place {
            attributes.position = corner.map(|corner| PhysicalPosition::<i32>::from(corner).into());
            attributes = attributes.with_inner_size(PhysicalSize::<u32>::from(size));
            attributes = attributes.with_maximized(is_maximized).with_active(is_focused);
        }
        self.for_system(attributes)
    }

    #[cfg(all(unix, not(any(target_vendor = "apple", target_os = "android"))))]
    fn for_system(&self, attributes: WindowAttributes) -> WindowAttributes {
        let program = || Some(std::env::current_exe().ok()?.file_name()?.to_string_lossy().into_owned());
        let id = self.app_id.clone().or_else(program).unwrap_or_default();
        // X11 takes this too, as the window's class.
        winit::platform::wayland::WindowAttributesExtWayland::with_name(attributes, &id, &id)
    }

    #[cfg(not(all(unix, not(any(target_vendor = "apple", target_os = "android")))))]
    fn for_system(&self, attributes: WindowAttributes) -> WindowAttributes {
        _ = &self.app_id;
        #[cfg(target_arch = "wasm32")]
        let attributes = winit::platform::web::WindowAttributesExtWebSys::with_append(attributes, true);
        attributes
    }
}

/// winit panics on a title that has a NUL.
fn title(wanted: &game::Window) -> String {
    wanted.title.replace(char::is_control, " ")
}

fn min_size(wanted: &game::Window) -> Vec2 {
    if wanted.min_size.is_nan() { Vec2::ZERO } else { wanted.min_size.clamp(Vec2::ZERO, Vec2::splat(8192.0)) }
}

/// What a window has been told.
#[derive(Default)]
pub(super) struct Settings {
    told: Option<game::Window>,
    /// The one that the cursor was made for.
    scale_factor: f64,
    wants_fullscreen: bool,
    /// When that was asked for, until it has come about.
    asked: Option<Instant>,
}

impl Settings {
    pub fn apply(&mut self, wanted: &game::Window, window: &Window, events: &ActiveEventLoop) {
        let is_rescaled = std::mem::replace(&mut self.scale_factor, window.scale_factor()) != self.scale_factor;
        if self.told.as_ref() == Some(wanted) && !is_rescaled {
            return;
        }
        let told = self.told.replace(wanted.clone());
        let has_changed =
            |is_same: fn(&game::Window, &game::Window) -> bool| told.as_ref().is_none_or(|told| !is_same(told, wanted));
        if has_changed(|old, new| old.title == new.title) {
            window.set_title(&title(wanted));
            #[cfg(target_arch = "wasm32")]
            crate::host::web::set_title(&title(wanted));
        }
        if has_changed(|old, new| old.icon == new.icon) && (told.is_some() || wanted.icon.is_some()) {
            set_icon(wanted.icon.as_ref(), window);
        }
        // On a page, these would be styles of the canvas.
        if !cfg!(target_arch = "wasm32") && has_changed(|old, new| min_size(old) == min_size(new)) {
            let size = Some(min_size(wanted)).filter(|&size| size != Vec2::ZERO);
            window.set_min_inner_size(size.map(|size| LogicalSize::new(size.x.max(1.0), size.y.max(1.0))));
        }
        if has_changed(|old, new| old.resizable == new.resizable) {
            window.set_resizable(wanted.resizable);
        }
        if has_changed(|old, new| old.cursor == new.cursor) || is_rescaled {
            set_cursor(&wanted.cursor, window, events);
        }
        #[cfg(target_os = "ios")]
        if has_changed(|old, new| old.orientation == new.orientation) {
            use winit::platform::ios::{ValidOrientations, WindowExtIOS};
            window.set_valid_orientations(match wanted.orientation {
                game::ScreenOrientation::Any => ValidOrientations::LandscapeAndPortrait,
                game::ScreenOrientation::Portrait => ValidOrientations::Portrait,
                game::ScreenOrientation::Landscape => ValidOrientations::Landscape,
            });
        }
    }

    /// Asks for fullscreen or its end, if the game has changed its mind. Returns what the window really has, if that is not
    /// what the game thinks: the system has refused, or the player has used its own way in or out.
    pub fn follow_fullscreen(&mut self, is_wanted: bool, window: &Window) -> Option<bool> {
        if std::mem::replace(&mut self.wants_fullscreen, is_wanted) != is_wanted
            && window.fullscreen().is_some() != is_wanted
        {
            window.set_fullscreen(is_wanted.then_some(Fullscreen::Borderless(None)));
            self.asked = Some(Instant::now());
        }
        let is_fullscreen = window.fullscreen().is_some();
        self.asked.take_if(|asked| is_fullscreen == is_wanted || asked.elapsed() > FULLSCREEN_PATIENCE);
        if self.asked.is_some() || is_fullscreen == is_wanted {
            return None;
        }
        Some(is_fullscreen)
    }
}

fn set_icon(image: Option<&Image>, window: &Window) {
    let rgba = image.map(|image| image.resampled(f32::INFINITY, LARGEST_ICON));
    #[cfg(target_arch = "wasm32")]
    crate::host::web::set_icon(rgba.as_ref());
    let icon = rgba.and_then(|rgba| Icon::from_rgba(rgba.to_vec(), rgba.width(), rgba.height()).ok());
    #[cfg(windows)]
    winit::platform::windows::WindowExtWindows::set_taskbar_icon(window, icon.clone());
    window.set_window_icon(icon);
}

fn set_cursor(cursor: &Cursor, window: &Window, events: &ActiveEventLoop) {
    window.set_cursor_visible(*cursor != Cursor::Hidden);
    window.set_cursor(match cursor {
        Cursor::Arrow | Cursor::Hidden => CursorIcon::Default,
        Cursor::Hand => CursorIcon::Pointer,
        Cursor::Text => CursorIcon::Text,
        Cursor::Crosshair => CursorIcon::Crosshair,
        Cursor::Grab => CursorIcon::Grab,
        Cursor::Grabbing => CursorIcon::Grabbing,
        Cursor::Move => CursorIcon::Move,
        Cursor::ResizeHorizontal => CursorIcon::EwResize,
        Cursor::ResizeVertical => CursorIcon::NsResize,
        Cursor::Wait => CursorIcon::Wait,
        Cursor::NotAllowed => CursorIcon::NotAllowed,
        Cursor::Image(image, anchor) => return set_cursor_image(image, *anchor, window, events),
    });
}

fn set_cursor_image(image: &Image, anchor: Vec2, window: &Window, events: &ActiveEventLoop) {
    // Windows and X11 take a cursor in physical pixels, and the others scale it themselves.
    let is_physical = cfg!(windows) || (cfg!(target_os = "linux") && !super::is_wayland(events));
    let scale = if is_physical { window.scale_factor() as f32 } else { 1.0 };
    let rgba = image.resampled(scale, LARGEST_CURSOR * scale);
    let size = Vec2::new(rgba.width() as f32, rgba.height() as f32);
    let hotspot = (Vec2::new(anchor.x, 1.0 - anchor.y) * size).min(size - 1.0);
    match CustomCursor::from_rgba(rgba.into_raw(), size.x as u16, size.y as u16, hotspot.x as u16, hotspot.y as u16) {
        Ok(source) => window.set_cursor(events.create_custom_cursor(source)),
        Err(error) => report(format_args!("the cursor's image cannot be used: {error}")),
    }
}

#[cfg(feature = "links")]
pub(super) fn open_url(url: String) {
    #[cfg(target_arch = "wasm32")]
    let opened = crate::host::web::open_url(&url);
    #[cfg(any(target_os = "android", target_os = "ios"))]
    let opened = webbrowser::open(&url);
    #[cfg(not(any(target_arch = "wasm32", target_os = "android", target_os = "ios")))]
    let opened = open::that_detached(&url);
    if let Err(error) = opened {
        report(format_args!("{url} could not be opened: {error}"));
    }
}
