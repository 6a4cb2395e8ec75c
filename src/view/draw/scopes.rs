//! What a node's modifiers do around the drawing of its subtree.
//!
//! From the outside in: its clip, its mask, its effects, its flash, and its lighting.

use glam::{Affine2, Vec2, Vec4};

use super::Drawer;
use crate::base::geometry::Rect;
use crate::draw::{
    Blend, Coat, Effect, Filter, LightMap, LightSource, Masking, Offscreen, OpenGroup, Paint, Painter, Quad,
};
use crate::scene::collision::Group;
use crate::scene::tree::{Clip, ROOT};
use crate::scene::{Effects, Light, Lighting, Mask, Unlit};
use crate::view::{Inherited, masks};

/// A material's `uv` runs over all that its subtree draws, so it sees this many pixels past the view.
const SEEN_BY_MATERIALS: f32 = 256.0;

/// What has to be undone when a node is left.
pub(super) struct Scope {
    index: u32,
    /// As its children get it.
    state: Inherited,
    outer_clip: Option<u32>,
    /// With the tint that it is to be laid down with.
    group: Option<(OpenGroup, Vec4)>,
    outer_paint: Option<Paint>,
    /// With the place of its first light.
    lighting: Option<(LightMap, usize)>,
    outer_later_tint: Vec4,
    outer_lit_area: Option<Rect>,
}

impl<'a> Drawer<'a, '_> {
    /// Returns false if nothing of the subtree can show.
    pub(super) fn open_scope(&mut self, index: u32, state: &mut Inherited) -> bool {
        let mut scope = Scope {
            index,
            state: *state,
            outer_clip: None,
            group: None,
            outer_paint: None,
            lighting: None,
            outer_later_tint: self.later_tint,
            outer_lit_area: self.lit_area,
        };
        if std::mem::replace(&mut self.resumed, crate::scene::tree::NONE) != index {
            let lighting = self.shown.modifier::<Lighting>(index).filter(|_| state.is_on_layer);
            let is_unlit = self.shown.modifier::<Unlit>(index).is_some();
            if self.painter.paint().coat.draws_normals && (lighting.is_some() || is_unlit) {
                return false;
            }
            if let Some(clip) = self.shown.modifier::<Clip>(index) {
                let Some(outer) = self.painter.narrow_clip(clip.area, &self.to_pixels(&scope)) else { return false };
                scope.outer_clip = Some(outer);
            }
            self.open_group(&mut scope);
            self.open_coat(&mut scope, lighting.is_some(), is_unlit);
            self.gather_light(&scope);
        }
        *state = scope.state;
        self.buffers.scopes.push(scope);
        true
    }

    pub(super) fn close_scope(&mut self) {
        let Some(mut scope) = self.buffers.scopes.pop() else { return };
        self.later_tint = scope.outer_later_tint;
        self.lit_area = scope.outer_lit_area;
        if let Some((map, first_light)) = scope.lighting {
            self.close_lighting(&scope, map, first_light);
        }
        if let Some(paint) = scope.outer_paint {
            self.painter.restore_paint(paint);
        }
        if let Some((group, tint)) = scope.group.take() {
            self.close_group(&scope, group, tint);
        }
        if let Some(clip) = scope.outer_clip {
            self.painter.restore_clip(clip);
        }
    }

    fn to_pixels(&self, scope: &Scope) -> Affine2 {
        self.view.project(self.shown.world(scope.index), scope.state.eye)
    }

    /// Those that are obeyed.
    fn effects(&self, scope: &Scope) -> Option<&'a Effects> {
        self.shown.modifier(scope.index).filter(|_| scope.state.is_on_layer && !self.painter.paint().coat.draws_normals)
    }

    fn open_group(&mut self, scope: &mut Scope) {
        let effects = self.effects(scope);
        if effects.is_none() && self.shown.modifier::<Mask>(scope.index).is_none() {
            return;
        }
        let list = effects.map_or(&[][..], |effects| &effects.list);
        let mut padding = Painter::padding(list, &self.to_pixels(scope));
        if scope.index != ROOT && list.iter().any(Effect::is_material) {
            padding = padding.max(SEEN_BY_MATERIALS);
        }
        if let Some(group) = self.painter.begin_group(padding) {
            let tint = std::mem::replace(&mut scope.state.tint, Vec4::ONE);
            self.later_tint *= tint;
            scope.group = Some((group, tint));
        }
        if let Some(color) = self.background.filter(|_| scope.index == ROOT && effects.is_some()) {
            self.painter.fill(Quad::over(self.painter.view()), color * scope.state.tint);
        }
    }

    fn close_group(&mut self, scope: &Scope, group: OpenGroup, mut tint: Vec4) {
        let effects = self.effects(scope);
        let list = effects.map_or(&[][..], |effects| &effects.list);
        let is_measured = scope.index != ROOT && list.iter().any(Effect::is_material);
        let Some(mut picture) = self.painter.end_group(group, is_measured) else { return };
        if scope.index == ROOT {
            picture = picture.framed(self.painter.region());
        }
        let spaces = self.spaces(scope.state.eye);
        picture = self.painter.apply(picture, list, &self.to_pixels(scope), &spaces);
        if effects.is_some_and(|effects| effects.filter == Filter::Nearest) {
            picture = self.painter.in_blocks(picture, &spaces.world_to_pixels);
        }
        let mut masking = None;
        if let Some(mask) = self.shown.modifier::<Mask>(scope.index)
            && let Some(group) = self.painter.begin_group(0.0)
        {
            masking =
                self.draw_mask(scope, mask, group).map(|picture| Masking { picture, is_inverted: mask.is_inverted });
            if masking.is_none() && !mask.is_inverted {
                return;
            }
        }
        if self.painter.paint().coat.draws_normals {
            tint = Vec4::ONE.with_w(tint.w);
        }
        self.painter.lay_down(&picture, tint, effects.map_or(Blend::Normal, |effects| effects.blend), masking);
    }

    /// Returns `None` if it is clear.
    fn draw_mask(&mut self, scope: &Scope, mask: &Mask, group: OpenGroup) -> Option<Offscreen> {
        self.painter.set_coat(Coat::default());
        let walker = self.setting.walker;
        let counts = match mask.source {
            None => {
                if let Some(at) = self.view.place(scope.index, scope.state.eye, Vec4::ONE, self.shown) {
                    self.draw_placed(scope.index, &at);
                }
                true
            }
            Some(source) if self.buffers.masks.open(scope.index, self.is_in_subview) => {
                if let Some((top, view)) = masks::locate(source, self.view, &self.setting.screen, walker) {
                    walker.walk_alone(&view, top, walker.shown.node(top).tint(), true, &mut self.inner(&view));
                }
                self.buffers.masks.close()
            }
            Some(_) => false,
        };
        self.painter.end_group(group, false).filter(|_| counts)
    }

    fn open_coat(&mut self, scope: &mut Scope, has_lighting: bool, is_unlit: bool) {
        let outer = self.painter.paint();
        let mut coat = outer.coat.flashed(self.setting.paints.flash(scope.index));
        if has_lighting {
            scope.lighting = self.painter.begin_lighting().map(|map| (map, self.buffers.lights.len()));
            self.lit_area = scope.lighting.map(|_| self.painter.view());
            coat.light = scope.lighting.map(|(map, _)| map);
        }
        if is_unlit {
            coat.light = None;
        }
        if coat != outer.coat {
            self.painter.set_coat(coat);
            scope.outer_paint = Some(outer);
        }
    }

    fn gather_light(&mut self, scope: &Scope) {
        let Some(area) = self.lit_area.filter(|_| scope.state.is_on_layer) else { return };
        let Some(light) = self.shown.modifier::<Light>(scope.index) else { return };
        let tint = self.later_tint * scope.state.tint;
        let source = LightSource {
            to_pixels: self.to_pixels(scope),
            color: tint.truncate() * tint.w * light.intensity,
            radius: Some(light.radius).filter(|&radius| radius != f32::INFINITY),
            height: light.height,
            cone: light.cone,
            softness: light.softness,
            image: light.image.clone(),
        };
        let is_sound = source.to_pixels.inverse().is_finite() && (source.color + light.height).is_finite();
        if is_sound
            && light.radius > 0.0
            && light.cone > 0.0
            && source.color.max_element() > 0.0
            && source.reach().intersects(area)
        {
            self.buffers.lights.push(source);
            self.buffers.shadow_groups.push(light.shadows);
        }
    }

    fn close_lighting(&mut self, scope: &Scope, map: LightMap, first: usize) {
        let Some(lighting) = self.shown.modifier::<Lighting>(scope.index) else { return };
        let (setting, view, is_in_subview) = (self.setting, self.view, self.is_in_subview);
        // The second walk has the buffers meanwhile.
        let mut lights = std::mem::take(&mut self.buffers.lights);
        let mut groups = std::mem::take(&mut self.buffers.shadow_groups);
        let mut casters = std::mem::take(&mut self.buffers.casters);

        let casting = lights[first..].iter().zip(&groups[first..]).filter(|&(_, &group)| group != Group::NONE);
        let (reach, all) = casting.fold((Rect::EMPTY, Group::NONE), |(reach, all), (light, &group)| {
            (reach.union(light.reach()), all | group)
        });
        casters.gather(setting.scene, setting.walker, view, all, [reach, self.painter.view()]);
        let cast = |number: usize, each: &mut dyn FnMut(&[[Vec2; 2]])| {
            casters.each(groups[first + number], lights[first + number].reach(), each);
        };
        let world_to_pixels = self.spaces(scope.state.eye).world_to_pixels;
        let blocks = (lighting.filter == Filter::Nearest).then_some(&world_to_pixels);
        let buffers = &mut *self.buffers;
        let draw_again =
            (lights.len() > first && self.painter.may_have_normals()).then_some(|painter: &mut Painter| {
                let mut drawer =
                    Drawer { is_in_subview, resumed: scope.index, ..Drawer::new(setting, view, buffers, painter) };
                setting.walker.walk_alone(view, scope.index, scope.state.tint, true, &mut drawer);
            });
        self.painter.end_lighting(
            map,
            lighting.ambient.to_vec4().truncate(),
            &lights[first..],
            blocks,
            draw_again,
            cast,
        );

        lights.truncate(first);
        groups.truncate(first);
        self.buffers.lights = lights;
        self.buffers.shadow_groups = groups;
        self.buffers.casters = casters;
    }
}
