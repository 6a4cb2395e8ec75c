//! Looks through a material's text before naga does: for what naga would accept though it cannot work here, for what it
//! would report in our text instead of the author's, and for what would exhaust its stack or its memory.

use std::collections::HashMap;

const MOST_BYTES: usize = 1 << 16;
const MOST_DEPTH: usize = 32;
/// Of operators in one expression, of `else` in one function, and of declarations. naga recurses over each.
const MOST_IN_A_CHAIN: usize = 200;
/// The most numbers in one array, struct or constant; and in all that the text mentions.
const MOST_ELEMENTS: u64 = 1 << 12;
const MOST_ELEMENTS_IN_ALL: u64 = 1 << 19;

const OUR_NAMES: [&str; 5] = ["Fragment", "Picture", "sample", "sample_tiled", "texel"];
/// naga writes these as calls that GLSL ES 3.00 does not have.
const NOT_IN_WEBGL2: [&str; 24] = [
    "countLeadingZeros",
    "countOneBits",
    "countTrailingZeros",
    "dot4I8Packed",
    "dot4U8Packed",
    "extractBits",
    "firstLeadingBit",
    "firstTrailingBit",
    "frexp",
    "insertBits",
    "ldexp",
    "pack4x8snorm",
    "pack4x8unorm",
    "pack4xI8",
    "pack4xI8Clamp",
    "pack4xU8",
    "pack4xU8Clamp",
    "reverseBits",
    "unpack4x8snorm",
    "unpack4x8unorm",
    "unpack4xI8",
    "unpack4xU8",
    "debugPrintf",
    "arrayLength",
];

/// What is wrong, and the offset in the text of where.
pub(super) struct Fault {
    pub at: usize,
    pub cause: String,
}

impl Fault {
    pub fn new(at: usize, cause: impl Into<String>) -> Self {
        Self { at, cause: cause.into() }
    }
}

/// A word, a number or one character of punctuation.
#[derive(Clone, Copy)]
struct Token<'a> {
    at: usize,
    text: &'a str,
}

pub(super) fn scan(text: &str) -> Result<(), Fault> {
    if text.len() > MOST_BYTES {
        return Err(Fault::new(0, format!("it is longer than {MOST_BYTES} bytes")));
    }
    let tokens = tokens(text)?;
    check_nesting(&tokens)?;
    check_names(&tokens)?;
    check_sizes(&tokens)
}

/// Whether WGSL ends a line at it.
fn is_line_break(letter: char) -> bool {
    matches!(letter, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

fn is_blank(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '\u{200e}' | '\u{200f}')
}

fn tokens(text: &str) -> Result<Vec<Token<'_>>, Fault> {
    let is_in_word =
        |letter: char| letter == '_' || letter.is_ascii_alphanumeric() || !(letter.is_ascii() || is_blank(letter));
    let (mut tokens, mut at) = (Vec::new(), 0);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let until = |ends: &dyn Fn(char) -> bool| rest.find(ends).unwrap_or(rest.len());
        at += if rest.starts_with("//") {
            until(&is_line_break)
        } else if rest.starts_with("/*") {
            comment_length(rest).ok_or_else(|| Fault::new(at, "this comment is never closed"))?
        } else if is_blank(first) {
            first.len_utf8()
        } else {
            let is_number = first.is_ascii_digit();
            let length = until(&|letter| !(is_in_word(letter) || is_number && letter == '.')).max(1);
            tokens.push(Token { at, text: &rest[..length] });
            length
        };
    }
    Ok(tokens)
}

/// Block comments nest.
fn comment_length(text: &str) -> Option<usize> {
    let (mut depth, mut at) = (1, 2);
    while depth > 0 {
        let change = match text.as_bytes().get(at..at + 2)? {
            b"/*" => 1,
            b"*/" => -1,
            _ => 0,
        };
        depth += change;
        at += if change == 0 { 1 } else { 2 };
    }
    Some(at)
}

fn check_nesting(tokens: &[Token]) -> Result<(), Fault> {
    // Each open bracket, with the operators that came before it in its expression.
    let mut open = Vec::<(Token, usize)>::new();
    let (mut operators, mut branches) = (0, 0);
    for &token in tokens {
        match token.text {
            "(" | "[" | "{" => {
                operators = if token.text == "{" { 0 } else { operators + 1 };
                open.push((token, operators));
            }
            ")" | "]" | "}" => match open.pop() {
                Some((opener, before)) if ["()", "[]", "{}"].contains(&&*[opener.text, token.text].concat()) => {
                    operators = before
                }
                Some((opener, _)) => {
                    return Err(Fault::new(opener.at, format!("this `{}` is never closed", opener.text)));
                }
                None => return Err(Fault::new(token.at, format!("this `{}` closes nothing", token.text))),
            },
            ";" | "," => operators = open.last().map_or(0, |&(_, before)| before),
            "+" | "-" | "*" | "/" | "%" | "&" | "|" | "^" | "!" | "~" | "<" | ">" | "." => operators += 1,
            "else" => branches += 1,
            "fn" => branches = 0,
            _ => {}
        }
        if open.len() > MOST_DEPTH {
            return Err(Fault::new(token.at, format!("brackets are nested more than {MOST_DEPTH} deep")));
        } else if operators > MOST_IN_A_CHAIN {
            return Err(Fault::new(
                token.at,
                format!("an expression has more than {MOST_IN_A_CHAIN} operators in a row"),
            ));
        } else if branches > MOST_IN_A_CHAIN / 4 {
            return Err(Fault::new(token.at, format!("a function has more than {} of `else`", MOST_IN_A_CHAIN / 4)));
        }
    }
    open.pop()
        .map_or(Ok(()), |(opener, _)| Err(Fault::new(opener.at, format!("this `{}` is never closed", opener.text))))
}

/// Whether WGSL gives a name a meaning, which a declaration would take from our text as well.
fn is_predeclared(name: &str) -> bool {
    let known = naga::keywords::wgsl::BUILTIN_IDENTIFIERS;
    let is_shorthand = name
        .strip_suffix(['f', 'h', 'i', 'u'])
        .is_some_and(|stem| (stem.starts_with("vec") || stem.starts_with("mat")) && known.contains(&stem));
    is_shorthand || known.contains(&name)
}

fn check_names(tokens: &[Token]) -> Result<(), Fault> {
    let text_at = |place: usize| tokens.get(place).map_or("", |token| token.text);
    let (mut depth, mut declarations) = (0, 0);
    for (place, &Token { at, text }) in tokens.iter().enumerate() {
        let refuse = |cause: String| Err(Fault::new(at, cause));
        let next = text_at(place + 1);
        match text {
            "{" => depth += 1,
            "}" => depth -= 1,
            "@" if ["group", "binding"].contains(&next) => {
                return refuse(format!(
                    "`@{next}` is not allowed: a material gets its values and pictures in `Params`"
                ));
            }
            "@" if ["vertex", "fragment", "compute", "mesh", "task"].contains(&next) => {
                return refuse(format!(
                    "`@{next}` is not allowed: the entry points are the engine's, and call `fn fragment`"
                ));
            }
            "override" | "enable" | "requires" => return refuse(format!("`{text}` is not allowed in a material")),
            "var" if depth == 0 && (next, text_at(place + 2)) != ("<", "private") => {
                return refuse(
                    "a `var` outside a function must be `var<private>`; values and pictures go in `Params`".into(),
                );
            }
            "fn" | "struct" | "const" | "alias" | "var" if depth == 0 => {
                let rest = tokens[place + 1..].iter().map(|token| token.text);
                let name = if text == "var" { rest.skip_while(|&text| text != ">").nth(1).unwrap_or("") } else { next };
                declarations += 1;
                if is_predeclared(name) || OUR_NAMES.contains(&name) {
                    return refuse(format!("the name `{name}` is taken, by WGSL or the engine; choose another"));
                } else if declarations > MOST_IN_A_CHAIN {
                    return refuse(format!("there are more than {MOST_IN_A_CHAIN} declarations"));
                }
            }
            _ if text.starts_with("mp_") => {
                return refuse(format!("`{text}`: names that start with `mp_` are the engine's"));
            }
            _ if next == "(" && NOT_IN_WEBGL2.contains(&text) => {
                return refuse(format!("`{text}` cannot be used, since WebGL2 does not have it"));
            }
            _ => {}
        }
    }
    Ok(())
}

/// Constants and types may be made of each other, and so grow without bound in a few lines. This finds an upper limit to
/// how many numbers each name stands for, going over the text until none changes, as they may come in any order.
fn check_sizes(tokens: &[Token]) -> Result<(), Fault> {
    let mut sizes = Sizes::default();
    for (place, window) in tokens.windows(2).enumerate() {
        let (keyword, name) = (window[0].text, window[1].text);
        let end = match keyword {
            "struct" => "}",
            "const" | "alias" => ";",
            _ => continue,
        };
        let body = &tokens[place + 2..];
        let body = &body[..body.iter().position(|token| token.text == end).unwrap_or(body.len())];
        let number = match body {
            [.., Token { text: "=", .. }, last] => whole_number(last.text),
            _ => None,
        };
        let known = sizes.numbers.entry(name).or_insert(number);
        *known = known.zip(number).map(|(a, b)| a.max(b));
        sizes.declared.push((window[1], body, keyword == "struct"));
    }
    let declared = std::mem::take(&mut sizes.declared);
    for _ in 0..=MOST_DEPTH {
        let mut has_grown = false;
        for &(name, body, is_struct) in &declared {
            let size = sizes.of(body, is_struct)?;
            if size > MOST_ELEMENTS {
                return Err(Fault::new(name.at, format!("`{}` has more than {MOST_ELEMENTS} elements", name.text)));
            } else if size > sizes.by_name.get(name.text).copied().unwrap_or(1) {
                sizes.by_name.insert(name.text, size);
                has_grown = true;
            }
        }
        if !has_grown {
            return sizes.check_total(tokens);
        }
    }
    Err(Fault::new(0, format!("its constants and types are made of each other more than {MOST_DEPTH} deep")))
}

fn whole_number(text: &str) -> Option<u64> {
    text.trim_end_matches(['u', 'i']).parse().ok()
}

#[derive(Default)]
struct Sizes<'a> {
    /// Each name with what it is declared as, and whether it is a struct.
    declared: Vec<(Token<'a>, &'a [Token<'a>], bool)>,
    /// The names that stand for more than one number.
    by_name: HashMap<&'a str, u64>,
    /// The constants, each with its value if that is a plain whole number.
    numbers: HashMap<&'a str, Option<u64>>,
}

impl Sizes<'_> {
    /// How many numbers a type or an expression may hold.
    fn of(&self, tokens: &[Token], is_struct: bool) -> Result<u64, Fault> {
        let (mut sum, mut most, mut place) = (0u64, 1, 0);
        let mut is_composite = is_struct;
        while place < tokens.len() {
            let (size, length) = self.first_of(&tokens[place..])?;
            let is_constructor = tokens.get(place + length).is_some_and(|next| next.text == "(");
            is_composite |= tokens[place].text == "array" && length == 1 && is_constructor;
            let counts = size > 1 || tokens[place].text == ",";
            sum = sum.saturating_add(if counts { size } else { 0 });
            most = most.max(size);
            place += length;
        }
        Ok(if is_composite { sum.saturating_add(1) } else { most })
    }

    /// The size of the name or the type that some tokens start with, and how many of them that takes.
    fn first_of(&self, tokens: &[Token]) -> Result<(u64, usize), Fault> {
        let [Token { text: "array", at }, Token { text: "<", .. }, inside @ ..] = tokens else {
            return Ok((self.by_name.get(tokens[0].text).copied().unwrap_or(1), 1));
        };
        let unclear = || Fault::new(*at, "the length of an array must be a number, or a `const` that is one");
        let mut depth = 1;
        let end = inside.iter().take(MOST_IN_A_CHAIN).position(|token| {
            depth += i32::from(token.text == "<") - i32::from(token.text == ">");
            depth == 0
        });
        let inside = &inside[..end.ok_or_else(unclear)?];
        let (element, length) = match inside {
            [element @ .., Token { text: ",", .. }, length]
            | [element @ .., Token { text: ",", .. }, length, Token { text: ",", .. }] => (element, length.text),
            _ => return Err(unclear()),
        };
        let length = whole_number(length).or_else(|| *self.numbers.get(length)?).ok_or_else(unclear)?;
        Ok((self.of(element, false)?.saturating_mul(length), inside.len() + 3))
    }

    fn check_total(&self, tokens: &[Token]) -> Result<(), Fault> {
        let (mut total, mut place) = (0, 0);
        while place < tokens.len() {
            let (size, length) = self.first_of(&tokens[place..])?;
            total += size.min(MOST_ELEMENTS);
            if size > MOST_ELEMENTS {
                return Err(Fault::new(tokens[place].at, format!("this has more than {MOST_ELEMENTS} elements")));
            } else if total > MOST_ELEMENTS_IN_ALL {
                return Err(Fault::new(tokens[place].at, "large arrays are used in too many places"));
            }
            place += length;
        }
        Ok(())
    }
}
