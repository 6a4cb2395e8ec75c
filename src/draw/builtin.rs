//! The pictures and shaders that need no file.

use std::cell::OnceCell;
use std::rc::Rc;

use glam::Vec2;

use super::shaders::BuiltinShader;
use super::{Pixels, Program};

/// What the engine itself draws with.
pub(crate) struct Builtins {
    pub white: Rc<Pixels>,
    /// A white pixel above a clear one.
    pub ramp: Rc<Pixels>,
    /// A disc that fades out from its middle.
    pub dot: Rc<Pixels>,
    programs: [OnceCell<Rc<Program>>; BuiltinShader::ALL.len()],
}

impl Builtins {
    pub fn new() -> Self {
        let column =
            |height| image::RgbaImage::from_fn(1, height, |_, y| image::Rgba([if y == 0 { 255 } else { 0 }; 4]));
        let dot = image::RgbaImage::from_fn(32, 32, |x, y| {
            let near = (1.0 - Vec2::new(x as f32 - 15.5, y as f32 - 15.5).length() / 15.5).max(0.0);
            image::Rgba([(near * near * (3.0 - 2.0 * near) * 255.0).round() as u8; 4])
        });
        let [white, ramp, dot] = [column(1), column(2), dot].map(|rgba| Rc::new(Pixels::new(rgba, 1.0)));
        Self { white, ramp, dot, programs: Default::default() }
    }

    pub(super) fn program(&self, shader: BuiltinShader) -> Rc<Program> {
        self.programs[shader as usize].get_or_init(|| Program::builtin(shader)).clone()
    }
}
