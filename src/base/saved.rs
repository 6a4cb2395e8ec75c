//! How the engine's plain values are saved. Each is a list of its numbers, as glam's vectors are, and stays so.

use glam::Vec2;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::color::Color;
use super::geometry::Rect;
use super::random::Random;

macro_rules! saved_as {
    ($type:ty, $form:ty, $to_form:expr, $from_form:expr) => {
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let to_form: fn(&Self) -> $form = $to_form;
                to_form(self).serialize(serializer)
            }
        }

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                <$form>::deserialize(deserializer).map($from_form)
            }
        }
    };
}

saved_as!(Color, [f32; 4], |color| color.to_vec4().to_array(), |[r, g, b, a]| Self::rgba(r, g, b, a));
saved_as!(Rect, [Vec2; 2], |rect| [rect.min, rect.max], |[min, max]| Self { min, max });
saved_as!(Random, [u64; 1], |random| [random.state], |[state]| Self::new(state));
