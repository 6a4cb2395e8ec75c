//! A fixed set of the most used names, for a game that wants few in scope. It gains none in later releases; `use multiplane::*;`
//! gives these and all the rest.

pub use glam::{Vec2, vec2};

#[cfg(feature = "audio")]
pub use crate::PlaySound;
pub use crate::{
    Action, ActionId, Animate, App, BezierBy, BezierTo, Blend, Blink, Build, CallBlock, CardinalSplineBy,
    CardinalSplineTo, CatmullRomBy, CatmullRomTo, Clip, Collider, Color, Compose, Contact, Context, Curve, Delay, Ease,
    EaseIn, EaseInOut, EaseOut, Emitter, FadeIn, FadeOut, FadeTo, Filter, FlipX, FlipY, FollowBy, FollowTo, GameError,
    GameResult, Group, Hide, Hitbox, JumpBy, JumpTo, Key, Layout, MoveBy, MoveTo, Mover, Node, NodeBuilder, NodeId,
    Pad, Panel, Parallax, Part, PingPong, Pinned, Place, Plane, Pointer, Progress, Rect, RemoveSelf, Repeat,
    RepeatForever, RotateBy, RotateTo, Route, ScaleBy, ScaleTo, Scene, Screen, Sequence, Shake, Shape, Show, SkewBy,
    SkewTo, Spawn, Speed, Sprite, Stagger, Target, TileLayer, TintBy, TintTo, ToggleVisibility, Transition, Tween,
    WaitUntil,
};
#[cfg(feature = "text")]
pub use crate::{Align, Label, Widget};
