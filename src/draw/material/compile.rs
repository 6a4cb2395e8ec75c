//! Checks a material's WGSL with no GPU, and makes a whole shader of it.
//!
//! Our text comes after the author's, so that the places in naga's messages are the author's.

use std::error::Error;
use std::fmt::Write;

use naga::back::glsl;
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{Expression, Handle, Literal, Module, Scalar, Span, Type, TypeInner};

use super::param::ParamKind;
use super::program::{CompiledShader, ParamSlot};
use super::scan::{Fault, scan};
use crate::draw::shaders::{self, DIRECTIVE, INTERFACE};

const MOST_PARAMS: usize = 32;
const SIGNATURE: &str = "`fn fragment(in: Fragment) -> vec4f`, or `fn fragment(in: Fragment, params: Params) -> vec4f`";
/// Enough of our functions for a first look, which finds the parameters.
const STAND_INS: &str = "
    fn sample(picture: Picture, uv: vec2f) -> vec4f { return vec4f(); }
    fn sample_tiled(picture: Picture, uv: vec2f) -> vec4f { return vec4f(); }
    fn texel(picture: Picture, pixel: vec2i) -> vec4f { return vec4f(); }";

/// The error says what is wrong, and where.
pub(crate) fn compile(text: &str) -> Result<CompiledShader, String> {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    // naga is not meant to panic, but a game must outlive it if it does.
    let result = std::panic::catch_unwind(|| Source { text }.compile());
    result.unwrap_or_else(|_| Err(Fault::new(0, "the shader compiler failed on it"))).map_err(|fault| {
        let before = &text[..text.floor_char_boundary(fault.at.min(text.trim_end().len()))];
        let before = before.replace("\r\n", "\n");
        let line = before.rsplit(['\n', '\r']).next().unwrap_or_default();
        format!(
            "line {}, column {}: {}",
            before.matches(['\n', '\r']).count() + 1,
            line.chars().count() + 1,
            fault.cause
        )
    })
}

/// The author's text.
struct Source<'a> {
    text: &'a str,
}

impl Source<'_> {
    fn compile(&self) -> Result<CompiledShader, Fault> {
        scan(self.text)?;
        let outline = self.parse(&format!("{DIRECTIVE}{}\n;{STAND_INS}{INTERFACE}", self.text))?;
        let params = self.params_type(&outline)?;
        let slots = params.map_or(Ok(Vec::new()), |params| self.slots(&outline, params))?;
        let defaults = self.defaults(&outline, params, &slots)?;

        let source = shaders::complete(&format!("{}\n{}", self.text, caller(params.is_some(), &slots)));
        let module = self.parse(&source)?;
        let mut validator = Validator::new(ValidationFlags::all(), Capabilities::empty());
        let info = validator.validate(&module).map_err(|error| {
            // The spans go from the function inwards.
            let at = error.spans().filter_map(|(span, _)| self.offset(*span)).last();
            let causes = std::iter::successors(Some(error.as_inner() as &dyn Error), |&error| error.source());
            Fault::new(at.unwrap_or(0), causes.map(ToString::to_string).collect::<Vec<_>>().join(": "))
        })?;
        write_glsl(&module, &info).map_err(|error| Fault::new(0, format!("it cannot run on WebGL2: {error}")))?;
        Ok(CompiledShader { source, slots, defaults })
    }

    /// Where a span of a whole shader starts in the author's text, if it is there.
    fn offset(&self, span: Span) -> Option<usize> {
        span.to_range()?.start.checked_sub(DIRECTIVE.len()).filter(|&at| at < self.text.len())
    }

    fn fault(&self, span: Span, cause: impl Into<String>) -> Fault {
        Fault::new(self.offset(span).unwrap_or(0), cause)
    }

    fn parse(&self, whole: &str) -> Result<Module, Fault> {
        naga::front::wgsl::parse_str(whole).map_err(|error| {
            let Some((at, label)) = error.labels().find_map(|(span, label)| Some((self.offset(span)?, label))) else {
                return Fault::new(self.text.len(), error.message());
            };
            let details = [label].into_iter().chain(error.notes());
            let details = details.filter(|detail| !detail.is_empty() && !error.message().contains(detail));
            Fault::new(at, [error.message()].into_iter().chain(details).collect::<Vec<_>>().join("; "))
        })
    }

    /// The type of the second argument of `fragment`, if it has one.
    fn params_type(&self, module: &Module) -> Result<Option<Handle<Type>>, Fault> {
        let found = module.functions.iter().find(|(_, function)| function.name.as_deref() == Some("fragment"));
        let (handle, function) =
            found.ok_or_else(|| Fault::new(0, format!("there is no `fragment`; write {SIGNATURE}")))?;
        let name = |argument: &naga::FunctionArgument| module.types[argument.ty].name.as_deref();
        let gives_color = function
            .result
            .as_ref()
            .is_some_and(|result| kind_of(&module.types[result.ty]) == Some(ParamKind::Floats(4)));
        match &function.arguments[..] {
            [first] if gives_color && name(first) == Some("Fragment") => Ok(None),
            [first, second] if gives_color && [name(first), name(second)] == [Some("Fragment"), Some("Params")] => {
                Ok(Some(second.ty))
            }
            _ => Err(self.fault(module.functions.get_span(handle), format!("`fragment` must be {SIGNATURE}"))),
        }
    }

    fn slots(&self, module: &Module, params: Handle<Type>) -> Result<Vec<ParamSlot>, Fault> {
        let refuse = |cause: String| self.fault(module.types.get_span(params), cause);
        let TypeInner::Struct { members, .. } = &module.types[params].inner else {
            return Err(refuse("`Params` must be a struct".into()));
        };
        if members.len() > MOST_PARAMS {
            return Err(refuse(format!("`Params` has {} members, and may have {MOST_PARAMS}", members.len())));
        }
        let mut slots = Vec::new();
        let mut word: usize = 0;
        for member in members {
            let name = member.name.clone().unwrap_or_default();
            let kind = kind_of(&module.types[member.ty]).ok_or_else(|| {
                refuse(format!("the parameter `{name}` must be an f32, i32, vec2f, vec3f, vec4f or Picture"))
            })?;
            if word % 4 + kind.words() > 4 {
                word = word.next_multiple_of(4);
            }
            slots.push(ParamSlot { name, kind, word });
            word += kind.words();
        }
        Ok(slots)
    }

    fn defaults(
        &self,
        module: &Module,
        params: Option<Handle<Type>>,
        slots: &[ParamSlot],
    ) -> Result<Vec<[u32; 4]>, Fault> {
        let mut records = vec![[0; 4]; slots.last().map_or(0, |slot| slot.word / 4 + 1)];
        let found = module.constants.iter().find(|(_, constant)| constant.name.as_deref() == Some("defaults"));
        let Some((handle, constant)) = found.filter(|_| params.is_some()) else { return Ok(records) };
        if Some(constant.ty) != params {
            return Err(self.fault(module.constants.get_span(handle), "`defaults` must be a `Params`"));
        }
        if let Expression::Compose { components, .. } = resolved(module, constant.init) {
            for (slot, &component) in slots.iter().zip(components).filter(|(slot, _)| slot.kind != ParamKind::Picture) {
                let mut words = Vec::new();
                flatten(module, component, &mut words);
                words.resize(slot.kind.words(), 0);
                records.as_flattened_mut()[slot.word..][..words.len()].copy_from_slice(&words);
            }
        }
        Ok(records)
    }
}

fn kind_of(ty: &Type) -> Option<ParamKind> {
    match ty.inner {
        TypeInner::Scalar(Scalar::I32) => Some(ParamKind::Integer),
        TypeInner::Scalar(Scalar::F32) => Some(ParamKind::Floats(1)),
        TypeInner::Vector { size, scalar: Scalar::F32 } => Some(ParamKind::Floats(size as usize)),
        TypeInner::Struct { .. } if ty.name.as_deref() == Some("Picture") => Some(ParamKind::Picture),
        _ => None,
    }
}

fn resolved(module: &Module, mut handle: Handle<Expression>) -> &Expression {
    while let Expression::Constant(constant) = module.global_expressions[handle] {
        handle = module.constants[constant].init;
    }
    &module.global_expressions[handle]
}

/// Adds the components of a constant number or vector.
fn flatten(module: &Module, handle: Handle<Expression>, words: &mut Vec<u32>) {
    match *resolved(module, handle) {
        Expression::Literal(Literal::F32(number)) => words.push(number.to_bits()),
        Expression::Literal(Literal::I32(number)) => words.push(number.cast_unsigned()),
        Expression::Splat { size, value } => (0..size as u8).for_each(|_| flatten(module, value, words)),
        Expression::Compose { ref components, .. } => components.iter().for_each(|&part| flatten(module, part, words)),
        Expression::ZeroValue(ty) => {
            words.resize(words.len() + kind_of(&module.types[ty]).map_or(1, ParamKind::words), 0)
        }
        _ => words.push(0),
    }
}

/// The function that reads the parameters from their records, and calls the author's.
fn caller(takes_params: bool, slots: &[ParamSlot]) -> String {
    let mut values = String::new();
    for &ParamSlot { kind, word, .. } in slots {
        let words = format!("mp_words(mp_values + {}u).{}", word / 4, &"xyzw"[word % 4..][..kind.words()]);
        _ = match kind {
            ParamKind::Picture => write!(values, "mp_picture({words}), "),
            _ => write!(values, "bitcast<{}>({words}), ", kind.in_wgsl()),
        };
    }
    let params = if takes_params { format!(", Params({values})") } else { String::new() };
    format!("fn mp_shade(mp_in: Fragment) -> vec4f {{ return max(fragment(mp_in{params}), vec4f(0.0)); }}")
}

fn write_glsl(module: &Module, info: &ModuleInfo) -> Result<(), glsl::Error> {
    let options =
        glsl::Options { version: glsl::Version::Embedded { version: 300, is_webgl: true }, ..Default::default() };
    let entry = glsl::PipelineOptions {
        shader_stage: naga::ShaderStage::Fragment,
        entry_point: "mp_fragment".into(),
        multiview: None,
    };
    glsl::Writer::new(String::new(), module, info, &options, &entry, Default::default())?.write().map(drop)
}
