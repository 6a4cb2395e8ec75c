//! The types that a material's parameters may have.

use glam::{Vec2, Vec3, Vec4};

use crate::base::color::Color;
use crate::draw::Image;

/// The type of a parameter in WGSL.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ParamKind {
    Integer,
    /// Of 1 to 4 components.
    Floats(usize),
    Picture,
}

impl ParamKind {
    pub(super) fn words(self) -> usize {
        if let Self::Floats(count) = self { count } else { 1 }
    }

    pub(super) fn in_wgsl(self) -> &'static str {
        match self {
            Self::Integer => "i32",
            Self::Floats(count) => ["f32", "vec2f", "vec3f", "vec4f"][count - 1],
            Self::Picture => "Picture",
        }
    }
}

/// The value of a parameter of any type.
#[derive(Clone, Default)]
pub struct Value {
    pub(super) words: [u32; 4],
    pub(super) image: Option<Image>,
}

pub trait Sealed: Sized {
    const KIND: ParamKind;
    fn into_value(self) -> Value;
    fn from_value(value: Value) -> Option<Self>;
}

/// What a [`Material`](crate::Material)'s parameter can be set to.
///
/// | Rust | WGSL |
/// | --- | --- |
/// | `f32`, `i32` | `f32`, `i32` |
/// | `Vec2`, `Vec3`, `Vec4` | `vec2f`, `vec3f`, `vec4f` |
/// | [`Color`] | `vec4f`, premultiplied |
/// | [`Image`] | `Picture` |
pub trait Param: Sealed {}

macro_rules! numbers {
    ($($type:ty: $kind:expr),*) => {$(
        impl Param for $type {}

        impl Sealed for $type {
            const KIND: ParamKind = $kind;

            fn into_value(self) -> Value {
                let mut value = Value::default();
                value.words[..Self::KIND.words()].copy_from_slice(bytemuck::cast_slice(&[self]));
                value
            }

            fn from_value(value: Value) -> Option<Self> {
                Some(bytemuck::pod_read_unaligned(bytemuck::cast_slice(&value.words[..Self::KIND.words()])))
            }
        }
    )*};
}

numbers!(
    i32: ParamKind::Integer,
    f32: ParamKind::Floats(1),
    Vec2: ParamKind::Floats(2),
    Vec3: ParamKind::Floats(3),
    Vec4: ParamKind::Floats(4)
);

impl Param for Color {}

impl Sealed for Color {
    const KIND: ParamKind = Vec4::KIND;

    fn into_value(self) -> Value {
        (self.to_vec4().with_w(1.0) * self.a).into_value()
    }

    fn from_value(value: Value) -> Option<Self> {
        let color = Vec4::from_value(value)?;
        Some(Self::from_vec4(if color.w == 0.0 { color } else { (color / color.w).with_w(color.w) }))
    }
}

impl Param for Image {}

impl Sealed for Image {
    const KIND: ParamKind = ParamKind::Picture;

    fn into_value(self) -> Value {
        Value { words: [0; 4], image: Some(self) }
    }

    fn from_value(value: Value) -> Option<Self> {
        value.image
    }
}
