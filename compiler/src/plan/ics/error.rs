//! An error on one line of a calendar.

use dropbag_values::ParseError;

use crate::diagnostic::Diagnostic;

#[derive(Debug)]
pub struct LineError {
    pub line: usize,
    pub cause: ParseError,
}

impl LineError {
    pub fn new(line: usize, problem: impl Into<String>, hint: &str) -> Self {
        Self {
            line,
            cause: ParseError::new(problem, hint),
        }
    }

    pub fn to_diagnostic(&self, file_name: &str) -> Diagnostic {
        Diagnostic::from_parse_error(file_name, self.cause.clone()).with_line(self.line)
    }
}
