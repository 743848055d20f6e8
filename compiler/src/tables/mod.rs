//! Compiles a seed's own tables, and the tools that its manifest declares over them.

mod cell_parser;
mod column;
mod column_names;
mod column_uses;
mod fixed_filters;
mod inference;
mod proposal;
mod quantity;
mod reserved_names;
pub(crate) mod settings;
mod table;
mod tool;
mod writer;

use std::collections::BTreeMap;

use dropbag_pack::contents::{DirectorySummary, SeedDirectory};
use dropbag_pack::tables::{TOOLS, TableTool};
use dropbag_values::ParseError;
use dropbag_values::text::{clean_line, format_count, quote_text};

use self::column_uses::list_expected_headings;
use self::proposal::propose_tools;
use self::reserved_names::check_tool_names;
use self::settings::{ManifestErrors, Name, TableSettings, sort_by_position};
use self::table::Table;
use self::tool::compile_tool;
use self::writer::TableWriter;
use crate::build::Build;
use crate::seed::SeedFile;
use crate::sheet::{self, Sheet};

type Declarations = BTreeMap<Name, TableSettings>;

pub fn compile(build: &mut Build) {
    let declarations: Declarations = build.take_settings("tables").unwrap_or_default();
    let sheets = read_sheets(build, &declarations);

    let mut compiler = TablesCompiler::default();
    for (name, settings) in sort_by_position(&declarations) {
        // A file that has no sheet could not be read, which has been reported.
        if let Some(file) = compiler.find_file(build, name, settings)
            && let Some((_, sheet)) = sheets.iter().find(|(other, _)| other.name == file.name)
        {
            compiler.compile_table(build, name, settings, sheet);
        }
    }
    let tool_names = declarations
        .values()
        .flat_map(|settings| settings.tools.keys());
    check_tool_names(tool_names, &build.profile.name, &mut compiler.errors);
    compiler.finish(build);
}

/// Reads every table, and proposes tools for those that have none.
fn read_sheets(build: &mut Build, declarations: &Declarations) -> Vec<(SeedFile, Sheet)> {
    let sheets = build.read_directory(
        SeedDirectory::Tables,
        sheet::EXTENSIONS,
        |file, diagnostics| {
            let headings = find_settings(declarations, file).map(list_expected_headings);
            Sheet::open(file, &headings.unwrap_or_default(), diagnostics)
        },
    );
    for (file, sheet) in &sheets {
        if find_settings(declarations, file).is_none_or(|settings| settings.tools.is_empty()) {
            build
                .diagnostics
                .push(propose_tools(file, sheet, &build.profile));
        }
    }
    sheets
}

fn find_settings<'a>(declarations: &'a Declarations, file: &SeedFile) -> Option<&'a TableSettings> {
    for (name, settings) in sort_by_position(declarations) {
        if sheet::is_declared_file(name, settings.file.as_ref(), file) {
            return Some(settings);
        }
    }
    None
}

#[derive(Default)]
struct TablesCompiler {
    writer: TableWriter,
    tools: Vec<TableTool>,
    table_summaries: Vec<String>,
    errors: ManifestErrors,
}

impl TablesCompiler {
    /// Returns the one file that a declaration names.
    fn find_file(
        &mut self,
        build: &Build,
        name: &Name,
        settings: &TableSettings,
    ) -> Option<SeedFile> {
        let path = settings.file.as_ref();
        let files = build.list_files(SeedDirectory::Tables);
        let mut matches = files.iter().filter(|file| {
            sheet::EXTENSIONS.contains(&file.extension().as_str())
                && sheet::is_declared_file(name, path, file)
        });
        let Some(file) = matches.next() else {
            self.errors
                .push(sheet::build_missing_file_error(name, path, &files));
            return None;
        };
        if let Some(other) = matches.next() {
            let declared = path.unwrap_or(name);
            let problem = format!(
                "{} could be {} or {}",
                quote_text(declared.get_ref()),
                file.name,
                other.name
            );
            self.errors.add(
                declared,
                problem,
                "delete one, or name the right one with `file = \"…\"`",
            );
            return None;
        }
        Some(file.clone())
    }

    fn compile_table(
        &mut self,
        build: &mut Build,
        name: &Name,
        settings: &TableSettings,
        sheet: &Sheet,
    ) {
        let table = Table::parse(
            name,
            sheet,
            settings,
            &build.profile,
            &mut self.errors,
            &mut build.diagnostics,
        );
        let Some(table) = table else { return };
        for (tool_name, tool_settings) in sort_by_position(&settings.tools) {
            let tool = compile_tool(
                tool_name,
                tool_settings,
                &table,
                &mut self.writer,
                &mut self.errors,
            );
            let Some(tool) = tool else { continue };
            if tool.row_count == 0 && !sheet.rows.is_empty() {
                let error = ParseError::new(
                    "no row passes this tool's `only`",
                    "check its spelling against the table",
                );
                let diagnostic = build.manifest.build_error(tool_name.span(), error);
                build.diagnostics.push(diagnostic.into_warning());
            }
            self.tools.push(tool);
        }
        self.table_summaries.push(format!(
            "{}: {}",
            clean_line(name.get_ref()),
            table.format_summary()
        ));
    }

    fn finish(self, build: &mut Build) {
        build
            .diagnostics
            .extend(self.errors.into_diagnostics(&build.manifest));
        if self.tools.is_empty() {
            return;
        }
        build.pack.put_record(TOOLS, &self.tools);
        self.writer.finish(&mut build.pack);
        let summary = format!(
            "{} over {}",
            format_count(self.tools.len(), "tool"),
            self.table_summaries.join("; ")
        );
        build.add_summary(DirectorySummary::new(SeedDirectory::Tables, summary));
    }
}
