//! Text with tags, and the names that tags may use.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::rc::Rc;

use super::Font;
use crate::base::color::Color;
use crate::base::error::Error;
use crate::draw::Image;

/// What stands in the text for an icon.
const OBJECT: char = '\u{fffc}';

/// Text with spans of colour, font and size, icons, links and motion, for [`Label::rich`](crate::Label::rich).
///
/// It is made from a template and values. The values are put in after the template has been read, so whatever a player
/// has typed stays text. Never build the template itself with `format!`.
///
/// ```
/// # use multiplane::{Markup, prelude::*};
/// let name = "[size=900]Mallory";
/// let line = Markup::new("[color=#ffc933]{name}[/color] has [wave]{gold} gold[/wave]", &[("name", &name), ("gold", &12)])?;
/// assert_eq!(line.text(), "[size=900]Mallory has 12 gold");
/// # Ok::<(), GameError>(())
/// ```
///
/// | Tag | Does |
/// | --- | --- |
/// | `[color=#rrggbb]`, `[color=NAME]` | Takes the place of the label's fill. `#rgb` and `#rrggbbaa` do too |
/// | `[size=24]` | Sets the size, in points |
/// | `[font=NAME]` | Sets the font |
/// | `[link=ID]` | Underlines a span, for [`Scene::link_at`](crate::Scene::link_at) |
/// | `[wave]`, `[shake]` | Moves each letter. `[wave=2]` moves them twice as far |
/// | `[icon=NAME]` | Shows an image, as tall as the font's size. It is not closed |
/// | `[pause=0.5]` | Holds a [typewriter](crate::Label::typewriter) for some seconds. It is not closed |
///
/// `[/color]` or `[/]` closes the last tag. `[[` is a bracket, and `{{` a brace. [`TextStyles`] has the names.
#[derive(Clone, Debug, Default)]
pub struct Markup {
    pub(super) text: String,
    /// In order. Each lasts until the next, and the first starts at 0.
    pub(super) spans: Vec<Span>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Span {
    /// Its first byte.
    pub start: usize,
    pub style: Style,
    /// The seconds of all the pauses before it.
    pub paused: f32,
}

/// What is `None` is the label's own.
#[derive(Clone, Debug, Default)]
pub(super) struct Style {
    pub color: Option<Color>,
    pub size: Option<f32>,
    pub font: Option<Font>,
    pub icon: Option<Image>,
    pub link: Option<Rc<str>>,
    pub wave: f32,
    pub shake: f32,
}

impl Markup {
    /// Reads a template that uses no names, and fills each `{key}` in with its value.
    ///
    /// # Errors
    /// As for [`TextStyles::markup`].
    pub fn new(template: &str, values: &[(&str, &dyn Display)]) -> Result<Self, Error> {
        TextStyles::new().markup(template, values)
    }

    /// The text without its tags. An icon is U+FFFC.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub(super) fn moves(&self) -> bool {
        self.spans.iter().any(|span| span.style.wave != 0.0 || span.style.shake != 0.0)
    }
}

/// The colours, fonts and icons that [`Markup`] may name.
///
/// ```
/// # use multiplane::{TextStyles, prelude::*};
/// fn price(cx: &mut Context, gold: u32) -> GameResult<Label> {
///     let styles = TextStyles::new().font("bold", cx.assets.font("bold.ttf")?).icon("coin", cx.assets.image("coin.png")?);
///     Ok(Label::rich(styles.markup("[font=bold]{gold}[/font] [icon=coin]", &[("gold", &gold)])?))
/// }
/// ```
#[derive(Clone, Debug, Default)]
pub struct TextStyles {
    colors: BTreeMap<String, Color>,
    fonts: BTreeMap<String, Font>,
    icons: BTreeMap<String, Image>,
}

impl TextStyles {
    /// One with no names.
    pub fn new() -> Self {
        Self::default()
    }

    /// Names a colour.
    #[must_use]
    pub fn color(mut self, name: &str, color: Color) -> Self {
        self.colors.insert(name.into(), color);
        self
    }

    /// Names a font.
    #[must_use]
    pub fn font(mut self, name: &str, font: Font) -> Self {
        self.fonts.insert(name.into(), font);
        self
    }

    /// Names an icon.
    #[must_use]
    pub fn icon(mut self, name: &str, image: Image) -> Self {
        self.icons.insert(name.into(), image);
        self
    }

    /// Reads a template, and fills each `{key}` in with its value.
    ///
    /// # Errors
    /// [`Error::BadValue`], with the line and the column, for a tag that is unknown, has a bad value, is not closed or is
    /// closed out of turn; and for a key that has no value.
    pub fn markup(&self, template: &str, values: &[(&str, &dyn Display)]) -> Result<Markup, Error> {
        let mut reader = Reader { styles: self, markup: Markup::default(), open: Vec::new(), next: Span::default() };
        reader.read(template, values).map_err(|(at, cause)| {
            let line_start = template[..at].rfind('\n').map_or(0, |end| end + 1);
            let line = template[..at].matches('\n').count() + 1;
            let column = template[line_start..at].chars().count() + 1;
            let start: String = template.chars().take(40).collect();
            let more = if start.len() < template.len() { "..." } else { "" };
            Error::bad_value(format!("markup {start:?}{more}"), format!("line {line}, column {column}: {cause}"))
        })?;
        Ok(reader.markup)
    }
}

struct OpenTag<'a> {
    name: &'a str,
    /// Its byte of the template.
    at: usize,
    outer: Style,
}

struct Reader<'a> {
    styles: &'a TextStyles,
    markup: Markup,
    open: Vec<OpenTag<'a>>,
    /// What the next text is to be.
    next: Span,
}

impl<'a> Reader<'a> {
    /// A fault comes with its byte of the template.
    fn read(&mut self, template: &'a str, values: &[(&str, &dyn Display)]) -> Result<(), (usize, String)> {
        let mut at = 0;
        while let Some(length) = template[at..].find(['[', '{']) {
            self.push(&template[at..at + length]);
            at += length;
            let (opener, rest) = template[at..].split_at(1);
            if rest.starts_with(opener) {
                self.push(opener);
                at += 2;
                continue;
            }
            let closer = if opener == "[" { ']' } else { '}' };
            let unclosed = || (at, format!("this {opener} has no {closer}; write {opener}{opener} to show one"));
            let (inside, _) = rest.split_once(closer).ok_or_else(unclosed)?;
            let read = if opener == "[" { self.tag(inside, at) } else { self.value(inside, values) };
            read.map_err(|cause| (at, cause))?;
            at += inside.len() + 2;
        }
        self.push(&template[at..]);
        self.open.pop().map_or(Ok(()), |tag| Err((tag.at, format!("[{}] is not closed", tag.name))))
    }

    fn push(&mut self, text: &str) {
        if !text.is_empty() {
            self.markup.spans.push(Span { start: self.markup.text.len(), ..self.next.clone() });
            self.markup.text.push_str(text);
        }
    }

    fn value(&mut self, key: &str, values: &[(&str, &dyn Display)]) -> Result<(), String> {
        let found = values.iter().find(|(other, _)| *other == key);
        let (_, value) = found.ok_or_else(|| format!("there is no value for {{{key:.40}}}"))?;
        // These would turn the text after the value round as well.
        let sets_direction = |letter| matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        self.push(&value.to_string().replace(sets_direction, ""));
        Ok(())
    }

    fn tag(&mut self, tag: &'a str, at: usize) -> Result<(), String> {
        if let Some(name) = tag.strip_prefix('/') {
            return self.close(name.trim());
        }
        let (name, value) = tag.split_once('=').map_or((tag.trim(), ""), |(name, value)| (name.trim(), value.trim()));
        let outer = self.next.style.clone();
        let style = &mut self.next.style;
        let strength = || if value.is_empty() { Ok(1.0) } else { number(name, value, 0.0, 100.0) };
        match name {
            "color" if value.starts_with('#') => style.color = Some(hex_color(value)?),
            "color" => style.color = Some(named(&self.styles.colors, "colour", value)?),
            "size" => style.size = Some(number(name, value, 1.0, 1000.0)?),
            "font" => style.font = Some(named(&self.styles.fonts, "font", value)?),
            "link" if value.is_empty() => return Err("a link needs an id, as in [link=shop]".into()),
            "link" if value.contains('{') => return Err("a {key} cannot stand inside a tag".into()),
            "link" => style.link = Some(value.into()),
            "wave" => style.wave = strength()?,
            "shake" => style.shake = strength()?,
            "icon" => {
                style.icon = Some(named(&self.styles.icons, "icon", value)?);
                self.push(OBJECT.encode_utf8(&mut [0; 4]));
                self.next.style.icon = None;
                return Ok(());
            }
            "pause" => {
                self.next.paused += number(name, value, 0.0, 3600.0)?;
                return Ok(());
            }
            _ => return Err(format!("there is no tag [{name:.40}]; write [[ to show a bracket")),
        }
        self.open.push(OpenTag { name, at, outer });
        Ok(())
    }

    fn close(&mut self, name: &str) -> Result<(), String> {
        let tag = self.open.pop().ok_or_else(|| format!("[/{name:.40}] closes nothing"))?;
        if !name.is_empty() && name != tag.name {
            return Err(format!("[/{name:.40}] comes while [{}] is open", tag.name));
        }
        self.next.style = tag.outer;
        Ok(())
    }
}

fn number(tag: &str, value: &str, least: f32, most: f32) -> Result<f32, String> {
    let number = value.parse().ok().filter(|number| (least..=most).contains(number));
    number.ok_or_else(|| format!("[{tag}] needs a number from {least} to {most}, not \"{value:.40}\""))
}

fn named<T: Clone>(all: &BTreeMap<String, T>, what: &str, name: &str) -> Result<T, String> {
    all.get(name).cloned().ok_or_else(|| match all.keys().min_by_key(|other| strsim::levenshtein(other, name)) {
        Some(nearest) => format!("there is no {what} \"{name:.40}\"; the nearest is {nearest:?}"),
        None => format!("there is no {what} \"{name:.40}\"; name it in a `TextStyles`"),
    })
}

fn hex_color(value: &str) -> Result<Color, String> {
    let digits: Option<Vec<u8>> = value[1..].chars().map(|digit| digit.to_digit(16).map(|it| it as u8)).collect();
    let bytes = match digits.as_deref() {
        Some(&[r, g, b]) => [17 * r, 17 * g, 17 * b, 255],
        Some(digits) if matches!(digits.len(), 6 | 8) => {
            std::array::from_fn(|at| digits.get(2 * at..2 * at + 2).map_or(255, |pair| 16 * pair[0] + pair[1]))
        }
        _ => return Err(format!("\"{value:.40}\" is not a colour; write #rgb, #rrggbb or #rrggbbaa")),
    };
    Ok(Color::from_bytes(bytes))
}
