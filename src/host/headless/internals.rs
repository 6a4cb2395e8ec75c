//! Single stages of a frame, for benchmarks to time; and the parsers, validators and fast paths, for tests.
//! **Unstable**: this may change in any release.

use glam::Vec2;

use super::{Headless, renderer};
use crate::base::error::Error;
pub use crate::base::fast_paths::FastPath;
pub use crate::base::geometry::Orientation;
use crate::draw::{CompiledShader, FrameBuilder, Instance, Material, Pages};
pub use crate::formats::*;
pub use crate::game::Faults;
use crate::gpu::Recorded;
use crate::scene::Scene;
use crate::scene::visual::Skeleton;
pub use crate::scene::visual::SlotReport;

/// Brings every world transform up to date.
pub fn update_transforms(scene: &mut Scene) {
    scene.tree.update_transforms();
}

/// Steps the actions, and nothing else.
pub fn step_actions(game: &mut Headless, dt: f32) {
    game.director.step_actions(dt, None, 1.0);
}

/// Runs a frame with the loads that are ready, as a window does, and waits for none.
pub fn step_live(game: &mut Headless, dt: f32) -> crate::GameResult {
    game.director.take_ready_loads();
    game.director.frame(dt)
}

/// Updates transforms, finds the contacts and delivers them.
pub fn step_contacts(game: &mut Headless, dt: f32) {
    game.director.step_contacts(dt);
}

/// Every pair of nodes in contact. If none was ever removed, each is given by its place in the order of adding.
pub fn touching_pairs(scene: &Scene) -> impl Iterator<Item = [u32; 2]> {
    scene.collisions.pairs().map(|pair| pair.map(|node| node.index - crate::scene::tree::HUD - 1))
}

/// Every slot of a skeleton's pose, from back to front.
pub fn slots(skeleton: &Skeleton) -> Vec<SlotReport> {
    skeleton.report()
}

/// Command buffers that are ready to submit.
pub struct Frame(Recorded);

/// Updates transforms, culls, batches, stages the instances and records the commands.
pub fn record(game: &mut Headless) -> Result<Frame, Error> {
    let renderer = renderer(&mut game.renderer)?;
    game.director.draw(game.director.cx.display.pixels, Some(renderer))?;
    let frame = &mut game.director.picture.frame;
    renderer.record_offscreen(&frame.list, &mut frame.pages).map(Frame)
}

/// Draws a recorded frame, or with `None` only takes its buffers back, and waits until the GPU is idle.
pub fn complete(game: &mut Headless, frame: Option<Frame>) -> Result<(), Error> {
    renderer(&mut game.renderer)?.complete(frame.map(|frame| frame.0))
}

/// The top-left corner, top edge and left edge of each quad of the last draw list, in pixels with y down.
pub fn quads(game: &Headless) -> impl Iterator<Item = [Vec2; 3]> {
    assert_eq!(game.director.picture.frame.list.instances.sent, 0, "call `keep_quads` first");
    let instances = game.director.picture.frame.list.instances.kept.iter();
    instances.map(|quad| [quad.corner, Vec2::from_slice(&quad.edges), Vec2::from_slice(&quad.edges[2..])])
}

/// Makes the draw list again, with none of its quads sent ahead to the GPU.
pub fn keep_quads(game: &mut Headless) -> Result<(), Error> {
    game.director.picture.cache_key = None;
    game.director.draw(game.director.cx.display.pixels, None)
}

/// Finds a file that another names, as the loaders do.
pub fn read_named(assets: &mut crate::assets::Assets, from: &str, named: &str) -> Result<File, Error> {
    assets.read_named(from, named)
}

/// Destroys the GPU device, as a driver that resets would.
pub fn lose_device(game: &mut Headless) {
    game.renderer.iter().for_each(|renderer| renderer.destroy_device());
}

/// What the window host is to make go wrong.
pub fn window_faults(cx: &mut crate::game::Context) -> &mut Faults {
    &mut cx.display.faults
}

/// Moves the particles, the tiles and the scrolling planes on.
pub fn step_visuals(scene: &mut Scene, dt: f32) {
    scene.step_visuals(dt);
}

/// Lets a scene take a fast path, or makes it take the general one. Actions that are running keep the one they have.
pub fn allow_fast_path(scene: &mut Scene, path: FastPath, allowed: bool) {
    scene.tree.fast_paths.allow(path, allowed);
}

/// Lets labels that are zooming be drawn as drafts, or has them drawn as a screenshot does.
pub fn allow_drafts(game: &mut Headless, allowed: bool) {
    game.director.picture.frame.list.allows_drafts = allowed;
}

/// A screenshot in which they are drafts.
pub fn screenshot_with_drafts(game: &mut Headless) -> Result<crate::Screenshot, Error> {
    let size = game.director.cx.display.pixels;
    crate::Screenshot::take_as_shown(&mut game.director, renderer(&mut game.renderer)?, size)
}

/// A count that rises whenever a scene takes a fast path.
pub fn fast_path_uses(scene: &Scene, path: FastPath) -> u64 {
    scene.tree.fast_paths.uses(path)
}

/// Checks the tree's arrays against each other, as they are.
pub fn validate_tree(scene: &Scene) -> Result<(), String> {
    scene.tree.validate()
}

/// Checks the tree, and the collision index against it. Like a query, this brings both up to date.
pub fn validate(scene: &mut Scene) -> Result<(), String> {
    scene.tree.validate()?;
    scene.collisions.validate(&mut scene.tree)?;
    scene.tree.validate()
}

/// All that the GPU is told about one instance.
#[derive(Clone, Debug, PartialEq)]
pub struct DrawnInstance {
    /// As [`quads`] gives it.
    pub quad: [Vec2; 3],
    /// Its area, colour and flags, as bits. An area of the atlas is given within its image, and with a checksum of that in
    /// place of the page, so that the order of packing makes no difference.
    pub look: [u32; 4],
    /// What its records say, but for where it is and where they are.
    pub paint: Vec<[u32; 4]>,
    /// The pixels that its clip leaves.
    pub clip: crate::Rect,
    /// A description of its run, which has the blend, the clip and the shader.
    pub run: std::rc::Rc<str>,
    /// Whether it is of a label that is fading as one picture, and so is on a sheet, wherever there was room.
    pub is_on_sheet: bool,
}

/// The instances of the last draw list, in the order of drawing.
pub fn instances(game: &Headless) -> Vec<DrawnInstance> {
    let FrameBuilder { list, pages, .. } = &game.director.picture.frame;
    let quads: Vec<_> = quads(game).collect();
    let mut all = Vec::new();
    for (pass, run) in
        list.passes.iter().flat_map(|pass| list.runs[pass.runs.clone()].iter().map(move |run| (pass, run)))
    {
        let (range, clip) = (run.instances.clone(), list.clips[run.clip as usize].region.rect());
        let values = run.shading.program.as_ref().map(|program| &program.compiled);
        let run: std::rc::Rc<str> = {
            let shader = run.shading.program.as_ref().map(|program| &program.name);
            format!("{:?} in {:?} by {shader:?}", run.blend, list.clips[run.clip as usize]).into()
        };
        all.extend(range.map(|at| {
            let instance = list.instances.kept[at as usize];
            let paint = list.records.describe(instance.page >> Instance::PAINT_SHIFT, values);
            let look = describe(instance, pages);
            DrawnInstance {
                quad: quads[at as usize],
                look,
                paint,
                clip,
                run: run.clone(),
                is_on_sheet: pass.is_sheet(),
            }
        }));
    }
    all
}

fn describe(instance: Instance, pages: &Pages) -> [u32; 4] {
    let (page, flags) = (instance.page & 0xff, instance.page & Instance::SHARPENED);
    let [left, top, right, bottom] = instance.area.map(u32::from);
    let is_of_atlas = flags != Instance::FROM_TARGET && instance.area != [0; 4];
    let image = pages.image_at(page, glam::UVec2::new(left + right, top + bottom) / 64).filter(|_| is_of_atlas);
    let (image, origin) = image.unwrap_or((page, glam::IVec2::ZERO));
    let within = |x: u32, y: u32| x.wrapping_add_signed(-32 * origin.x) << 16 ^ y.wrapping_add_signed(-32 * origin.y);
    [
        within(left, top),
        within(right, bottom),
        u32::from_le_bytes(instance.color),
        image << Instance::PAINT_SHIFT | flags,
    ]
}

/// How many pixels each pass of the last draw list has.
pub fn pass_pixels(game: &Headless) -> Vec<u64> {
    game.director.picture.frame.list.passes.iter().map(|pass| pass.region.size.as_u64vec2().element_product()).collect()
}

/// How many bytes of images have been sent to the GPU so far.
pub fn uploaded_bytes(game: &Headless) -> u64 {
    game.director.picture.frame.pages.uploaded_bytes
}

/// How many stamps a canvas is keeping, as it has no copy of its pixels with them.
pub fn waiting_stamps(canvas: &crate::scene::Canvas) -> usize {
    crate::scene::Stamps::of(&canvas.image().pixels).changes.len()
}

/// Gives a material's shader a new version whose text has not been checked, for a driver to refuse.
pub fn reload_unchecked(material: &Material, source: &str) {
    let compiled =
        CompiledShader { source: source.into(), ..material.with_current(|it| it.program().compiled.clone()) };
    material.replace_shader(&Material::new("unchecked".into(), "unchecked".into(), compiled));
}

/// Plays a web server's part: it lists some files as fetched on demand, and has them delivered by hand.
pub struct Server(std::sync::Arc<crate::assets::Remote>);

#[expect(missing_docs)]
impl Server {
    pub fn listing(assets: &crate::assets::Assets, names: &[&str]) -> Self {
        names.iter().for_each(|&name| assets.remote().list(name.into()));
        Self(assets.remote().clone())
    }

    pub fn take_wanted(&self) -> Vec<String> {
        self.0.take_wanted()
    }

    pub fn deliver(&self, name: &str, result: Result<Vec<u8>, String>) {
        self.0.deliver(name, result);
    }
}
