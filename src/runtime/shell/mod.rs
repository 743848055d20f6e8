//! Makes a subcommand of each tool, from its parameters.

mod text_format;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Arg, ArgAction, ArgMatches, Command};
use dropbag_server::{Arguments, Context, Kind, Parameter, Server, Tool};
use itertools::Itertools;
pub use text_format::format_as_text;

use crate::output::print_line;

// These ids contain a space, so no parameter can have them.
const JSON_FLAG_ID: &str = "json flag";
const POSITIONAL_ID: &str = "positional words";

fn to_kebab_case(name: &str) -> String {
    name.replace('_', "-")
}

pub fn find_tool<'a>(server: &'a Server, subcommand_name: &str) -> Option<&'a Tool> {
    server
        .get_tools()
        .iter()
        .find(|tool| to_kebab_case(&tool.name) == subcommand_name)
}

/// Deriving parameters slows start-up, so a tool gets its options only if `command_line` names it.
pub fn build_subcommand(tool: &Tool, command_line: &[OsString]) -> Command {
    let name = to_kebab_case(&tool.name);
    let first_sentence = tool.description.split(". ").next().unwrap_or_default();
    let mut command = Command::new(&name).about(first_sentence.trim_end_matches('.').to_owned());
    if name != tool.name {
        command = command.alias(tool.name.to_string());
    }
    let is_named = command_line
        .iter()
        .any(|word| *word == *name || *word == *tool.name || word == "completions");
    if !is_named {
        return command;
    }

    for parameter in tool.get_parameters() {
        command = command.arg(build_option(parameter));
        if is_positional(tool, parameter) {
            command = command.arg(build_positional(parameter));
        }
    }
    let json_flag = Arg::new(JSON_FLAG_ID)
        .long("json")
        .action(ArgAction::SetTrue)
        .help("Print the answer as JSON");
    command
        .long_about(tool.description.to_string())
        .arg(json_flag)
}

fn is_positional(tool: &Tool, parameter: &Parameter) -> bool {
    tool.positional.as_deref() == Some(&parameter.name)
}

fn build_positional(parameter: &Parameter) -> Arg {
    Arg::new(POSITIONAL_ID)
        .num_args(1..)
        .value_name(parameter.name.to_uppercase())
        .help(parameter.description.clone().unwrap_or_default())
        .conflicts_with(&parameter.name)
}

/// Values stay strings here. The tool validates them, as it does an MCP client's.
fn build_option(parameter: &Parameter) -> Arg {
    let help = parameter.description.clone().unwrap_or_default();
    let option = Arg::new(&parameter.name)
        .long(to_kebab_case(&parameter.name))
        .help(&help);
    match &parameter.kind {
        Kind::Flag => option
            .num_args(0..=1)
            .default_missing_value("true")
            .value_name("YES/NO"),
        Kind::Choice(choices) => {
            let help = format!("{help} [{}]", choices.join(", "));
            option.value_name("CHOICE").help(help.trim().to_owned())
        }
        Kind::Integer { .. } | Kind::Number => {
            option.value_name("NUMBER").allow_negative_numbers(true)
        }
        Kind::Text => option.value_name("TEXT").allow_hyphen_values(true),
    }
}

pub fn run_tool(tool: &Tool, context: &Context, matches: &ArgMatches) -> Result<ExitCode> {
    let mut arguments = Arguments::new();
    for parameter in tool.get_parameters() {
        let mut words = matches.get_many::<String>(&parameter.name);
        if words.is_none() && is_positional(tool, parameter) {
            words = matches.get_many(POSITIONAL_ID);
        }
        if let Some(mut words) = words {
            arguments.insert(parameter.name.clone(), words.join(" ").into());
        }
    }

    let response = tool.call(context, arguments)?;
    if matches.get_flag(JSON_FLAG_ID) {
        print_line(response)?;
    } else {
        print_line(format_as_text(&serde_json::from_str(&response)?))?;
    }
    Ok(ExitCode::SUCCESS)
}

/// Quotes `path` for a command that is printed for the user to paste.
pub fn quote_path(path: &Path) -> String {
    let path = path.to_string_lossy();
    if !cfg!(windows) {
        return shlex::try_quote(&path).unwrap_or_default().into_owned();
    }
    if path.contains(' ') {
        format!("\"{path}\"")
    } else {
        path.into_owned()
    }
}
