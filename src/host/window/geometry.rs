//! The size of a window and the part of it that is safe to use, which each system tells in its own way.

use glam::{UVec2, Vec2};
use winit::dpi::PhysicalSize;
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

/// The share of the screen that a window is given if it would not fit. The rest is for its title and the task bar.
const MOST_OF_THE_SCREEN: f32 = 0.85;

/// In logical pixels: the size that is wanted, or else the largest of that shape that suits the screen.
pub(super) fn opening_size(wanted: Vec2, events: &ActiveEventLoop) -> Vec2 {
    let monitor = events.primary_monitor().or_else(|| events.available_monitors().next());
    let screen = monitor.map(|monitor| vector(monitor.size()).as_vec2() / monitor.scale_factor() as f32);
    match screen.filter(|screen| screen.min_element() > 0.0 && wanted.cmpgt(*screen).any()) {
        Some(screen) => (wanted * (screen / wanted).min_element() * MOST_OF_THE_SCREEN).round().max(Vec2::ONE),
        None => wanted,
    }
}

fn vector(size: PhysicalSize<u32>) -> UVec2 {
    UVec2::new(size.width, size.height)
}

/// The size of what is drawn on.
pub(super) fn pixels(window: &Window) -> UVec2 {
    // On iOS the inner size is that of the safe area.
    let told = vector(if cfg!(target_os = "ios") { window.outer_size() } else { window.inner_size() });
    #[cfg(target_arch = "wasm32")]
    let told = crate::host::web::canvas_pixels(window, told);
    told
}

/// How many pixels a notch, a system bar or a keyboard takes from the left, the top, the right and the bottom.
pub(super) fn insets(window: &Window, pixels: UVec2) -> [u32; 4] {
    let Some([min, max]) = safe_area(window).filter(|[min, max]| min.cmplt(*max).all()) else { return [0; 4] };
    let (before, after) = (min.round().as_uvec2(), (pixels.as_vec2() - max).round().as_uvec2());
    [before.x, before.y, after.x, after.y]
}

#[cfg(target_os = "ios")]
fn safe_area(window: &Window) -> Option<[Vec2; 2]> {
    let (inner, outer) = (window.inner_position().ok()?, window.outer_position().ok()?);
    let corner = Vec2::new((inner.x - outer.x) as f32, (inner.y - outer.y) as f32);
    Some([corner, corner + vector(window.inner_size()).as_vec2()])
}

#[cfg(target_os = "android")]
fn safe_area(window: &Window) -> Option<[Vec2; 2]> {
    let area = winit::platform::android::WindowExtAndroid::content_rect(window);
    Some([Vec2::new(area.left as f32, area.top as f32), Vec2::new(area.right as f32, area.bottom as f32)])
}

#[cfg(target_arch = "wasm32")]
use crate::host::web::safe_area;

#[cfg(not(any(target_os = "ios", target_os = "android", target_arch = "wasm32")))]
fn safe_area(_: &Window) -> Option<[Vec2; 2]> {
    None
}
