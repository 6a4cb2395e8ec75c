//! Draws on canvases: what their views show, and their stamps.

use std::rc::{Rc, Weak};

use glam::Vec4;

use super::{DrawBuffers, Drawer, Setting, with_setting};
use crate::base::geometry::Rect;
use crate::draw::{CanvasState, Clock, FrameBuilder, Painter, Pixels, Region};
use crate::scene::{Edit, Stamps, View};
use crate::view::{Fit, Viewport};

/// One that covers a canvas.
fn viewport_of(canvas: &Pixels, pixel_art: bool) -> Viewport {
    Viewport::new(canvas.full / canvas.density, canvas.size(), Fit::Stretch, pixel_art)
}

/// Redraws the canvas of each visible [`View::onto`], in the order of the tree.
pub(super) fn draw_views(setting: &Setting, buffers: &mut DrawBuffers, painter: &mut Painter) {
    let (shown, mut order) = (setting.walker.shown, std::mem::take(&mut buffers.canvas_views));
    let views =
        setting.scene.each::<View>().filter(|(id, _, view)| view.canvas.is_some() && shown.is_visible(id.index));
    order.extend(views.map(|(id, ..)| id.index));
    order.sort_unstable_by(|&a, &b| shown.order(a, b));
    for index in order.drain(..) {
        let Some(view @ View { canvas: Some(canvas), .. }) = shown.modifier(index) else { continue };
        let (pixels, world) = (canvas.image().pixels, &setting.screen[0]);
        let to_pixels = viewport_of(&pixels, false).to_pixels();
        let seen = world.through(shown.id(index), view, Rect::new((0.0, 0.0), canvas.size()), &to_pixels);
        let setting = Setting { pixels_to_screen: to_pixels.inverse(), ..*setting };
        painter.onto_canvas(&pixels, CanvasState::next_serial(), false, Some(Vec4::ZERO), |painter| {
            Drawer::new(&setting, world, buffers, painter).draw_world(&seen, view, Vec4::ONE);
        });
    }
    buffers.canvas_views = order;
}

/// Adds the passes of each canvas in the atlas that lacks some of its stamps. Call it once all else has been drawn.
pub(crate) fn draw_stamps(frame: &mut FrameBuilder, pixel_art: bool) {
    // A stamp may show another canvas, and so add it to those in the atlas.
    while let Some((canvas, drawn)) = frame.pages.next_stale_canvas(frame.list.frame) {
        draw_stamps_since(&canvas, drawn, frame, pixel_art);
    }
}

fn draw_stamps_since(canvas: &Rc<Pixels>, drawn: u64, frame: &mut FrameBuilder, pixel_art: bool) {
    let Stamps { scene, changes, .. } = &mut *Stamps::of(canvas);
    let first = changes.partition_point(|change| change.serial <= drawn);
    let changes = &changes.make_contiguous()[first..];
    // One that cannot be placed says so when it is shown.
    let readers = changes.iter().flat_map(|change| &change.readers).filter_map(Weak::upgrade);
    readers.for_each(|reader| _ = frame.pages.place(&reader));
    with_setting(scene, &viewport_of(canvas, pixel_art), [Clock::Stopped(0.0); 2], |setting, buffers| {
        let view = setting.screen[0].of_all_layers();
        let painter = &mut frame.painter(Region::of_size(canvas.size()));
        painter.force_nearest(pixel_art);
        for pass in changes.chunk_by(|_, next| !next.starts_pass) {
            let clear = if let Edit::Fill(color) = pass[0].edit { Some(color) } else { None };
            painter.onto_canvas(canvas, pass[pass.len() - 1].serial, true, clear, |painter| {
                let mut drawer = Drawer { is_in_subview: true, ..Drawer::new(setting, &view, buffers, painter) };
                for change in pass {
                    if let Edit::Stamp(node) = change.edit {
                        setting.walker.walk_tinted(&view, node.index, Vec4::ONE, &mut drawer);
                    }
                }
            });
        }
    });
}
