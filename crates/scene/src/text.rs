//! Text from people: its encodings, and how to quote it back to them.

use std::borrow::Cow;

/// Decodes UTF-8, or UTF-16 with its byte-order mark, and ends every line with `\n` alone.
pub fn decode(bytes: &[u8]) -> String {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    if text.contains('\r') {
        text.replace("\r\r\n", "\n")
            .replace("\r\n", "\n")
            .replace('\r', "\n")
    } else {
        text.into_owned()
    }
}

/// The text with its control characters spelled out, apart from line ends, so that it cannot drive a terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_control = |letter: char| {
        (letter.is_control() && letter != '\n')
            || matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    if !text.contains(is_control) {
        return text.into();
    }
    let spell = |letter: char| {
        if is_control(letter) {
            letter.escape_default().to_string()
        } else {
            letter.to_string()
        }
    };
    text.chars().map(spell).collect()
}

/// "did you mean …?", if one of the names is close enough to be a slip.
pub fn suggestion(given: &str, names: impl IntoIterator<Item = impl AsRef<str>>) -> Option<String> {
    const LONGEST: usize = 64;
    let given: String = given.to_lowercase().chars().take(LONGEST).collect();
    let scored = names.into_iter().map(|name| {
        (
            strsim::jaro_winkler(&given, &name.as_ref().to_lowercase()),
            name,
        )
    });
    let (_, nearest) = scored
        .filter(|(score, _)| *score > 0.75)
        .min_by(|a, b| b.0.total_cmp(&a.0))?;
    Some(format!("did you mean `{}`?", nearest.as_ref()))
}

/// A text, and the name that messages call it by.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    pub name: &'a str,
    pub text: &'a str,
}

impl Source<'_> {
    /// The number of the line that a byte is on, from 1.
    pub fn line_at(self, offset: usize) -> usize {
        let before = self.text.bytes().take(offset);
        1 + before.filter(|&byte| byte == b'\n').count()
    }
    /// The message, then `name:line:column` and the line with the span underlined.
    pub fn underline(self, span: std::ops::Range<usize>, message: &str) -> String {
        use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

        let boundary = |at: usize| {
            (0..=at.min(self.text.len()))
                .rfind(|&at| self.text.is_char_boundary(at))
                .unwrap_or(0)
        };
        let start = boundary(span.start);
        let line_start = self.text[..start].rfind('\n').map_or(0, |at| at + 1);
        let line_end = self.text[start..]
            .find('\n')
            .map_or(self.text.len(), |at| start + at);
        let marked = start - line_start..boundary(span.end).clamp(start, line_end) - line_start;
        let snippet = Snippet::source(&self.text[line_start..line_end])
            .line_start(self.line_at(start))
            .path(self.name);
        let report = Level::ERROR.no_name().primary_title(message);
        Renderer::plain()
            .render(&[report.element(snippet.annotation(AnnotationKind::Primary.span(marked)))])
    }
}

/// `#rrggbb` or `#rgb`.
pub fn parse_color(text: &str) -> Option<[u8; 3]> {
    let digits = text
        .strip_prefix('#')
        .filter(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()))?;
    let value = u32::from_str_radix(digits, 16).ok()?;
    match digits.len() {
        6 => Some([16, 8, 0].map(|shift| (value >> shift) as u8)),
        3 => Some([8, 4, 0].map(|shift| (value >> shift & 0xf) as u8 * 0x11)),
        _ => None,
    }
}
