//! Splits a workout's text into numbers, clock values, words and symbols.

use dropbag_values::text;
use unicode_normalization::UnicodeNormalization;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TokenKind {
    /// "12", "1.5" or "2,000".
    Number,
    /// "1:30" or "0:45:00".
    Clock,
    Word,
    Symbol,
}

#[derive(Debug, Clone)]
pub struct Token {
    pub kind: TokenKind,
    /// In lower case, with no accents on Latin letters.
    pub text: String,
    /// No space precedes it.
    pub is_attached: bool,
    pub is_capitalized: bool,
}

impl Token {
    /// Returns true if the text is one of `texts`, which are separated by spaces.
    pub fn is_any(&self, texts: &str) -> bool {
        is_listed(&self.text, texts)
    }

    pub fn is_figure(&self) -> bool {
        matches!(self.kind, TokenKind::Number | TokenKind::Clock)
    }
}

/// Returns true if `word` is in `list`, which is separated by spaces.
pub fn is_listed(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// A position in a list of tokens. Copy it to look ahead.
#[derive(Debug, Clone, Copy)]
pub struct Cursor<'a> {
    tokens: &'a [Token],
    index: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(tokens: &'a [Token]) -> Self {
        Self { tokens, index: 0 }
    }

    pub fn get_consumed(self) -> &'a [Token] {
        &self.tokens[..self.index]
    }

    pub fn get_remaining(self) -> &'a [Token] {
        &self.tokens[self.index..]
    }

    pub fn peek(self) -> Option<&'a Token> {
        self.tokens.get(self.index)
    }

    /// Returns the text `offset` tokens ahead, or "" past the end.
    pub fn peek_text(self, offset: usize) -> &'a str {
        match self.tokens.get(self.index + offset) {
            Some(token) => &token.text,
            None => "",
        }
    }

    pub fn is_at(self, texts: &str) -> bool {
        is_listed(self.peek_text(0), texts)
    }

    pub fn is_at_kind(self, kind: TokenKind) -> bool {
        self.peek().is_some_and(|token| token.kind == kind)
    }

    pub fn is_at_attached(self) -> bool {
        self.peek().is_some_and(|token| token.is_attached)
    }

    pub fn advance(&mut self) -> Option<&'a Token> {
        let token = self.peek()?;
        self.index += 1;
        Some(token)
    }

    /// Consumes the next token if it is one of `texts`.
    pub fn accept(&mut self, texts: &str) -> bool {
        self.is_at(texts) && self.advance().is_some()
    }

    pub fn accept_kind(&mut self, kind: TokenKind) -> Option<&'a Token> {
        if self.is_at_kind(kind) {
            self.advance()
        } else {
            None
        }
    }

    pub fn skip_symbols(&mut self) {
        while self.accept_kind(TokenKind::Symbol).is_some() {}
    }
}

pub fn tokenize(text: &str) -> Vec<Token> {
    let normalized = normalize_symbols(text);
    let mut tokens: Vec<Token> = Vec::new();
    let mut remaining = normalized.as_str();
    let mut is_attached = false;
    while let Some(first) = remaining.chars().next() {
        if first == ' ' {
            remaining = &remaining[1..];
            is_attached = false;
            continue;
        }
        if remaining.starts_with("http://") || remaining.starts_with("https://") {
            remaining = remaining.trim_start_matches(|character: char| !character.is_whitespace());
            continue;
        }
        let follows_figure = is_attached && tokens.last().is_some_and(Token::is_figure);
        let (kind, length) = measure_token(remaining, is_attached, follows_figure);
        let (source, rest) = remaining.split_at(length);
        let is_latin = kind == TokenKind::Word && first <= '\u{24f}';
        let text = if is_latin {
            text::fold_to_ascii(source)
        } else {
            source.to_lowercase()
        };
        tokens.push(Token {
            kind,
            text,
            is_attached,
            is_capitalized: first.is_uppercase(),
        });
        remaining = rest;
        is_attached = true;
    }
    tokens
}

/// Gives each symbol one spelling.
fn normalize_symbols(text: &str) -> String {
    let mut normalized = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '*' if normalized.trim_end().ends_with(char::is_numeric) => normalized.push_str(" x "),
            '×' => normalized.push_str(" x "),
            '–' | '—' => normalized.push('-'),
            '−' | '‑' | '‐' | '〜' => normalized.push('-'),
            '’' | '′' => normalized.push('\''),
            '”' | '″' => normalized.push('"'),
            '·' | '|' => normalized.push('•'),
            '[' => normalized.push('('),
            ']' => normalized.push(')'),
            '_' | '*' | '\t' | '\r' => normalized.push(' '),
            '¼' => normalized.push_str(" 1/4"),
            '½' => normalized.push_str(" 1/2"),
            '¾' => normalized.push_str(" 3/4"),
            _ => normalized.push(character),
        }
    }
    let composed: String = normalized.nfkc().collect();
    composed
        .replace("a.m.", "am")
        .replace("p.m.", "pm")
        .replace("''", "\"")
}

/// Returns the kind and the length in bytes of the token at the start of `text`.
fn measure_token(text: &str, is_attached: bool, follows_figure: bool) -> (TokenKind, usize) {
    let figure_length = measure_figure(text);
    let is_sentence_end = is_attached && text.starts_with('.');
    if figure_length > 0 && !is_sentence_end {
        let is_clock = text[..figure_length].contains(':');
        return (
            if is_clock {
                TokenKind::Clock
            } else {
                TokenKind::Number
            },
            figure_length,
        );
    }
    let after_letters = text.trim_start_matches(char::is_alphabetic);
    let letters = &text[..text.len() - after_letters.len()];
    if letters.is_empty() {
        return (TokenKind::Symbol, text.ceil_char_boundary(1));
    }
    let precedes_digit = after_letters.starts_with(|character: char| character.is_ascii_digit());
    if follows_figure && precedes_digit && letters.len() > 1 && letters.ends_with(['x', 'X']) {
        // "400mx6"
        return (TokenKind::Word, letters.len() - 1);
    }
    if follows_figure || !letters.is_ascii() || letters.eq_ignore_ascii_case("x") {
        return (TokenKind::Word, letters.len());
    }
    // The digits of "z2" and "vo2max" belong to the word.
    let rest =
        after_letters.trim_start_matches(|character: char| character.is_ascii_alphanumeric());
    (TokenKind::Word, text.len() - rest.len())
}

/// Counts leading digits, and the marks that have a digit after them.
fn measure_figure(text: &str) -> usize {
    let bytes = text.as_bytes();
    let mut length = 0;
    while let Some(&byte) = bytes.get(length) {
        let is_mark = byte == b'.' || (length > 0 && matches!(byte, b',' | b':'));
        let precedes_digit = bytes.get(length + 1).is_some_and(u8::is_ascii_digit);
        if !(byte.is_ascii_digit() || (is_mark && precedes_digit)) {
            break;
        }
        length += 1;
    }
    length
}
