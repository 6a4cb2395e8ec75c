//! Draws the debug overlay.

use glam::{Affine2, Vec2, Vec4};

use super::session::{DebugSession, MARK_LIFE, Supervision};
use crate::base::geometry::Bounds;
use crate::base::geometry::contour::rounded_corners;
use crate::draw::{Blend, Painter, Tessellator};
use crate::game::Debugger;
use crate::scene::collision::{Collider, Convex, Figure, Group, PlacedOutline};
use crate::scene::tree::{NONE, Shown};
use crate::scene::{Agent, FlowField, Mover, NavGrid, Scene};
use crate::view::{Inherited, Look, SceneView, Viewport, Visitor, look};

const BOUNDS: Vec4 = Vec4::new(1.0, 1.0, 1.0, 0.35);
const ANCHOR: Vec4 = Vec4::new(1.0, 1.0, 1.0, 0.9);
const IDLE: Vec4 = Vec4::new(0.1, 1.0, 0.3, 1.0);
const DISABLED: Vec4 = Vec4::new(0.6, 0.6, 0.6, 0.7);
const TOUCHING: Vec4 = Vec4::new(1.0, 0.15, 0.15, 1.0);
const PATH: Vec4 = Vec4::new(0.2, 0.9, 1.0, 1.0);
const CONTACT: Vec4 = Vec4::new(1.0, 0.9, 0.1, 1.0);
const CULPRIT: Vec4 = Vec4::new(1.0, 0.2, 1.0, 1.0);
const MOVER: Vec4 = Vec4::new(1.0, 0.75, 0.85, 1.0);
#[cfg(feature = "physics")]
const JOINT: Vec4 = Vec4::new(0.5, 1.0, 0.85, 1.0);
const ROUTE: Vec4 = Vec4::new(1.0, 1.0, 0.7, 1.0);
const NOTICE: Vec4 = Vec4::new(0.35, 0.05, 0.08, 0.92);
const SHADOW: Vec4 = Vec4::new(0.0, 0.0, 0.0, 0.45);

struct Pen<'a, 'p> {
    painter: &'a mut Painter<'p>,
    outline: Tessellator,
    /// Of a thin line, in pixels.
    width: f32,
}

impl Pen<'_, '_> {
    fn line(&mut self, points: impl IntoIterator<Item = Vec2>, closed: bool, weight: f32, color: Vec4) {
        self.outline.points.clear();
        self.outline.points.extend(points);
        self.outline.stroke(closed, self.width * weight, color, self.painter);
    }

    /// A dark line under the coloured one lets it show on any art.
    fn shape(&mut self, shape: &Convex, to_pixels: &Affine2, weight: f32, color: Vec4, wash: f32) {
        let shape = shape.transformed(&to_pixels.as_daffine2());
        if !shape.bounds(4.0).intersects(self.painter.view()) {
            return;
        }
        let (center, radius) = (shape.center.as_vec2(), shape.radius as f32);
        let contour = || {
            let corners = rounded_corners(shape.axes.map(|axis| axis.as_vec2()), radius);
            corners.map(|(corner, out)| center + corner + out * radius)
        };
        if wash > 0.0 {
            self.outline.points.clear();
            self.outline.points.extend(contour());
            self.outline.fill(None, color.with_w(wash), Blend::Normal, self.painter);
            self.line(contour(), true, weight + 1.5, SHADOW);
        }
        self.line(contour(), true, weight, color);
    }

    /// The edges of one-way tiles are fainter.
    fn edges(&mut self, outline: &PlacedOutline, to_pixels: &Affine2, weight: f32, color: Vec4) {
        let outline = PlacedOutline::new(outline.source, to_pixels.as_daffine2() * outline.to_world);
        for (weight, color) in [(weight + 1.5, SHADOW), (weight, color)] {
            outline.each_edge(self.painter.view().into(), |ends, finish| {
                let opacity = if finish.one_way { 0.5 } else { 1.0 };
                if !self.painter.is_full() {
                    self.line(ends.map(|end| end.as_vec2()), false, weight, color.with_w(color.w * opacity));
                }
            });
        }
    }
}

/// Calls a function with every node of a view, hidden or not, and the transform from its space to pixels.
struct EveryNode<'a, F> {
    shown: Shown<'a>,
    view: &'a SceneView,
    visit: F,
}

impl<F: FnMut(u32, Affine2)> Visitor for EveryNode<'_, F> {
    const SEES_ALL: bool = true;

    fn visit(&mut self, index: u32, state: &Inherited) {
        (self.visit)(index, self.view.project(self.shown.world(index), state.eye));
    }
}

impl Pen<'_, '_> {
    fn nodes(&mut self, look: &Look, view: &SceneView) {
        let (scene, shown) = (look.scene, look.walker.shown);
        let visit = |index, to_pixels| {
            if !self.painter.is_full() {
                self.bounds_and_anchor(scene, index, &to_pixels);
            }
        };
        look.walker.walk(view, &mut EveryNode { shown, view, visit });
        let visit = |index, _| {
            if !self.painter.is_full() {
                self.collider(scene, index, &view.world_to_pixels());
                self.mover(scene, index, &view.world_to_pixels());
                self.agent_and_flow(scene, index, &view.world_to_pixels());
                #[cfg(feature = "physics")]
                self.joint(scene, index, &view.world_to_pixels());
            }
        };
        look.walker.walk(view, &mut EveryNode { shown, view, visit });
    }

    fn bounds_and_anchor(&mut self, scene: &Scene, index: u32, to_pixels: &Affine2) {
        if let Some(bounds) = scene.local_bounds(index) {
            self.line(bounds.corners().map(|corner| to_pixels.transform_point2(corner)), true, 1.0, BOUNDS);
        }
        if scene.tree.link(index).parent != NONE && self.painter.view().contains(to_pixels.translation) {
            for arm in [Vec2::X, Vec2::Y].map(|axis| axis * 3.0 * self.width) {
                self.line([to_pixels.translation - arm, to_pixels.translation + arm], false, 1.0, ANCHOR);
            }
        }
    }

    /// Its lengths are taken to be those of the world, as they are unless it slides along a layer that is scaled.
    fn mover(&mut self, scene: &Scene, index: u32, world_to_pixels: &Affine2) {
        let Some(mover) = scene.tree.parts.get::<Mover>(index) else { return };
        let at = scene.tree.cached_world(index).translation;
        let corners = mover.area.corners().map(|corner| world_to_pixels.transform_point2(at + corner));
        self.line(corners, true, 1.5, if mover.crushed { TOUCHING } else { MOVER });
    }

    fn agent_and_flow(&mut self, scene: &Scene, index: u32, world_to_pixels: &Affine2) {
        if let Some(agent) = scene.tree.parts.get::<Agent>(index) {
            let center = scene.tree.cached_world(index).translation.as_dvec2();
            self.shape(
                &Convex { center, radius: agent.radius.into(), ..Convex::default() },
                world_to_pixels,
                1.0,
                MOVER,
                0.0,
            );
        }
        let Some(field) = scene.tree.parts.get::<FlowField>(index) else { return };
        let Some(grid) = scene.part::<NavGrid>(field.grid) else { return };
        let to_pixels = (*world_to_pixels * scene.world_transform(field.grid)).as_daffine2();
        field.each_arrow(grid, Bounds::from(self.painter.view()).transformed(&to_pixels.inverse()), |ends| {
            let [from, to] = ends.map(|end| to_pixels.transform_point2(end).as_vec2());
            if from.distance(to) > 4.0 && !self.painter.is_full() {
                self.line([from, from.lerp(to, 0.4)], false, 1.0, ROUTE.with_w(0.6));
                self.line([from], false, 2.5, ROUTE.with_w(0.6));
            }
        });
    }

    fn routes(&mut self, scene: &Scene, world_to_pixels: &Affine2) {
        for route in scene.found_routes() {
            for (weight, color) in [(3.0, SHADOW), (1.5, ROUTE)] {
                self.line(route.points().map(|point| world_to_pixels.transform_point2(point)), false, weight, color);
            }
        }
    }

    #[cfg(feature = "physics")]
    fn joint(&mut self, scene: &Scene, index: u32, world_to_pixels: &Affine2) {
        let id = scene.tree.id(index);
        let Some((joint, ends)) = scene.part::<crate::scene::physics::Joint>(id).zip(scene.joint_ends(id)) else {
            return;
        };
        let ends = ends.map(|end| world_to_pixels.transform_point2(end.as_vec2()));
        for (node, end) in joint.nodes().into_iter().zip(ends) {
            if scene.contains(node) && body_color(scene, node.index).is_some() {
                self.line(
                    [world_to_pixels.transform_point2(scene.world_position(node)), end],
                    false,
                    1.0,
                    JOINT.with_w(0.5),
                );
            }
            self.line([end], false, 7.5, SHADOW);
            self.line([end], false, 5.0, JOINT);
        }
        self.line(ends, false, 1.5, JOINT);
    }

    /// It is drawn where it collides, which on a parallax plane or between fixed steps is not where its picture is.
    fn collider(&mut self, scene: &Scene, index: u32, world_to_pixels: &Affine2) {
        let Some(collider) = scene.tree.parts.get::<Collider>(index) else { return };
        let id = scene.tree.id(index);
        if let Some(start) = scene.collisions.shape_during(id, 0.0) {
            self.shape(&start, world_to_pixels, 1.0, PATH.with_w(0.6), 0.0);
        }
        let path = (0..=16).filter_map(|step| scene.collisions.shape_during(id, f64::from(step) / 16.0));
        self.line(path.map(|shape| world_to_pixels.transform_point2(shape.center.as_vec2())), false, 1.5, PATH);
        let (weight, color, wash) = match body_color(scene, index).filter(|_| !collider.sensor) {
            _ if !collider.enabled => (1.0, DISABLED, 0.0),
            Some(color) => (1.5, color, 0.2),
            None if scene.touching(id).next().is_some() => (1.5, TOUCHING, 0.25),
            None => (1.5, IDLE, 0.12),
        };
        match Figure::of(&scene.tree, index, collider.hitbox, scene.tree.cached_world(index).as_daffine2()) {
            Some(Figure::Convex(shape)) => self.shape(&shape, world_to_pixels, weight, color, wash),
            Some(Figure::Outline(outline)) => self.edges(&outline, world_to_pixels, weight, color),
            None => {}
        }
    }
}

/// The colour of the solids of the nearest body at or above a node.
#[cfg(feature = "physics")]
fn body_color(scene: &Scene, index: u32) -> Option<Vec4> {
    use crate::scene::collision::{Body, BodyKind};

    let (_, body) = Body::owner(&scene.tree, index)?;
    Some(match body.kind {
        BodyKind::Dynamic if body.is_asleep() => Vec4::new(0.35, 0.5, 1.0, 1.0),
        BodyKind::Dynamic => Vec4::new(1.0, 0.6, 0.1, 1.0),
        BodyKind::Kinematic => Vec4::new(0.75, 0.45, 1.0, 1.0),
        BodyKind::Fixed => IDLE,
    })
}

#[cfg(not(feature = "physics"))]
fn body_color(_: &Scene, _: u32) -> Option<Vec4> {
    None
}

pub(crate) fn draw(
    debug: &DebugSession,
    (debugger, supervision): (&Debugger, &Supervision),
    scene: &mut Scene,
    viewport: &Viewport,
    painter: &mut Painter,
) {
    let stats = painter.stats();
    let mut pen = Pen { painter, outline: Tessellator::default(), width: zoom(viewport) };
    look(scene, |look| {
        let screen = SceneView::of_scene(look.scene, viewport);
        screen.iter().for_each(|view| pen.nodes(&look, view));
        for (view, area, to_pixels) in look.subviews(&screen) {
            if let Some(outer) = pen.painter.narrow_clip(area, &to_pixels) {
                pen.nodes(&look, &view);
                pen.painter.restore_clip(outer);
            }
        }
    });
    let to_pixels = SceneView::of_world(scene, viewport).world_to_pixels();
    pen.routes(scene, &to_pixels);
    debug.culprits.iter().for_each(|shape| pen.shape(shape, &to_pixels, 2.5, CULPRIT, 0.35));
    for (contact, age) in &debug.marks {
        let point = to_pixels.transform_point2(contact.point);
        let normal = to_pixels.transform_vector2(contact.normal).normalize_or_zero() * 16.0 * pen.width;
        let color = CONTACT.with_w(1.0 - age / MARK_LIFE);
        pen.line([point, point + normal], false, 1.5, color);
        pen.line([point], false, 6.0, color);
    }
    let state = match (debugger.paused, debugger.speed) {
        (true, _) => "paused".into(),
        (false, speed) => format!("speed {speed}"),
    };
    let lines = format!(
        "{:.1} ms   {} draw calls   {} quads\n{} passes   {:.1} MiB of targets\n{} nodes   {} colliders   {state}{}\nF5 pause   F6 step   F7 slow   F8 on contact   F9 dump{}{}",
        debug.frame_time * 1000.0,
        stats.draw_calls,
        stats.quads,
        stats.passes,
        stats.target_bytes as f32 / 1_048_576.0,
        scene.len(),
        scene.each::<Collider>().count(),
        if debugger.pause_on_contact == Group::NONE { "" } else { "   pauses on contact" },
        if cfg!(feature = "inspector") { "   F10 inspect" } else { "" },
        supervision.status,
    );
    write(lines, Corner::BottomLeft, SHADOW.with_w(0.7), viewport, painter);
}

pub(crate) fn draw_notice(notice: &str, viewport: &Viewport, painter: &mut Painter) {
    write(notice.into(), Corner::TopLeft, NOTICE, viewport, painter);
}

/// Pixels to a point of the overlay.
fn zoom(viewport: &Viewport) -> f32 {
    (viewport.matrix().x_axis.x * 0.75).max(1.0)
}

#[derive(PartialEq)]
enum Corner {
    TopLeft,
    BottomLeft,
}

/// On a strip of some colour.
#[cfg(feature = "text")]
fn write(lines: String, corner: Corner, strip: Vec4, viewport: &Viewport, painter: &mut Painter) {
    use crate::draw::Quad;
    use crate::scene::tree::{Placement, Visual};
    use crate::scene::visual::Label;

    let mut label = Label::new(lines).font_size(10.0);
    let view = painter.view();
    let zoom = zoom(viewport);
    label.wrap = Some(view.size().x / zoom - 8.0).filter(|&room| room < label.size().x);
    let size = (label.size() + 8.0) * zoom;
    let corner = Vec2::new(view.min.x, if corner == Corner::TopLeft { view.min.y + size.y } else { view.max.y });
    painter.fill(Quad { corner, across: Vec2::X * size.x, down: Vec2::Y * -size.y }, strip);
    let place =
        Affine2::from_scale_angle_translation(Vec2::new(zoom, -zoom), 0.0, corner + Vec2::new(4.0, -4.0) * zoom);
    label.draw(&Placement { anchor: Vec2::ZERO, to_pixels: place, world_to_pixels: place, tint: Vec4::ONE }, painter);
}

#[cfg(not(feature = "text"))]
fn write(_: String, _: Corner, _: Vec4, _: &Viewport, _: &mut Painter) {}
