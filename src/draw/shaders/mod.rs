//! The engine's WGSL, and how it is put together.

/// The shaders of instances that have no record.
pub(crate) const SPRITES: &str =
    concat!(include_str!("common.wgsl"), include_str!("figures.wgsl"), include_str!("sprite.wgsl"));

/// The types that a material's own text may use.
pub(super) const INTERFACE: &str = include_str!("interface.wgsl");

/// All of a shader for instances with records but its function `mp_shade`.
const PAINT: &str = concat!(
    include_str!("interface.wgsl"),
    include_str!("common.wgsl"),
    include_str!("figures.wgsl"),
    include_str!("pictures.wgsl"),
    include_str!("paint.wgsl")
);

/// Browsers are stricter than naga about derivatives. It takes no line, so a material's lines keep their numbers.
pub(super) const DIRECTIVE: &str = "diagnostic(off, derivative_uniformity);";

/// A whole shader, around text that defines `mp_shade`.
pub(super) fn complete(shade: &str) -> String {
    format!("{DIRECTIVE}{shade}\n{PAINT}")
}

/// The shader of instances that have records and no material.
pub(crate) fn painted() -> String {
    complete("fn mp_shade(in: Fragment) -> vec4f { return in.color; }")
}

/// The engine's own materials.
#[derive(Clone, Copy)]
pub(super) enum BuiltinShader {
    Blur,
    Color,
    Outline,
    Blocks,
    Light,
    Warp,
    Transition,
}

impl BuiltinShader {
    pub const ALL: [Self; 7] =
        [Self::Blur, Self::Color, Self::Outline, Self::Blocks, Self::Light, Self::Warp, Self::Transition];

    pub fn text(self) -> &'static str {
        match self {
            Self::Blur => include_str!("blur.wgsl"),
            Self::Color => include_str!("color.wgsl"),
            Self::Outline => include_str!("outline.wgsl"),
            Self::Blocks => include_str!("blocks.wgsl"),
            Self::Light => include_str!("light.wgsl"),
            Self::Warp => include_str!("warp.wgsl"),
            Self::Transition => include_str!("transition.wgsl"),
        }
    }
}

#[cfg(test)]
mod tests {
    use naga::valid::{Capabilities, ValidationFlags, Validator};

    use super::*;

    #[test]
    fn the_engines_shaders_are_valid_with_no_capability() {
        for text in
            BuiltinShader::ALL.map(|shader| complete(shader.text())).into_iter().chain([SPRITES.into(), painted()])
        {
            let module =
                naga::front::wgsl::parse_str(&text).unwrap_or_else(|error| panic!("{}", error.emit_to_string(&text)));
            let result = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module);
            result.unwrap_or_else(|error| panic!("{}", error.emit_to_string(&text)));
        }
    }
}
