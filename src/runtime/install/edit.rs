//! Adds one server to the text of a configuration file. All other content, including comments, is preserved.

use anyhow::{Context, Result, bail};
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstRootNode};
use toml_edit::{Array, DocumentMut, Item, Table};

use super::client::ConfigFormat;

const SERVE_ARGUMENT: &str = "serve";
const RELOAD_ARGUMENT: &str = "--reload";

pub struct ServerEntry<'a> {
    pub name: &'a str,
    pub command: &'a str,
    /// Replaces another program's entry of the same name.
    pub force: bool,
    pub is_dropbag_command: fn(&str) -> bool,
}

impl ServerEntry<'_> {
    /// An existing dropbag entry gets the new command and `--reload`, and keeps its other settings.
    pub fn add_to_config(&self, text: &str, format: ConfigFormat) -> Result<String> {
        match format {
            ConfigFormat::Json {
                key,
                has_type_field,
            } => self.add_to_json(text, key, has_type_field),
            ConfigFormat::Toml { key } => self.add_to_toml(text, key),
        }
    }

    fn add_to_json(&self, text: &str, key: &str, has_type_field: bool) -> Result<String> {
        // Comments and trailing commas remain allowed.
        let options = ParseOptions {
            allow_loose_object_property_names: false,
            allow_missing_commas: false,
            allow_single_quoted_strings: false,
            ..ParseOptions::default()
        };
        let root = CstRootNode::parse(text, &options).context("it is not valid JSON")?;
        let root_object = root
            .object_value_or_create()
            .context("it is not a JSON object")?;
        let Some(servers) = root_object.object_value_or_create(key) else {
            bail!("`{key}` is not an object");
        };
        let Some(existing) = servers.get(self.name) else {
            servers.append(self.name, self.create_json_entry(has_type_field));
            return Ok(root.to_string());
        };

        let settings = existing.to_serde_value().unwrap_or_default();
        if self.is_own_entry(settings["command"].as_str(), settings["args"][0].as_str())?
            && let Some(object) = existing.object_value()
            && let Some(command) = object.get("command")
            && let Some(arguments) = object.array_value("args")
        {
            command.set_value(self.command.into());
            if !settings["args"]
                .as_array()
                .is_some_and(|values| values.contains(&RELOAD_ARGUMENT.into()))
            {
                arguments.append(RELOAD_ARGUMENT.into());
            }
        } else {
            existing.set_value(self.create_json_entry(has_type_field));
        }
        Ok(root.to_string())
    }

    fn create_json_entry(&self, has_type_field: bool) -> CstInputValue {
        let mut fields = Vec::new();
        if has_type_field {
            fields.push(("type".to_owned(), "stdio".into()));
        }
        fields.push(("command".to_owned(), self.command.into()));
        fields.push((
            "args".to_owned(),
            vec![SERVE_ARGUMENT, RELOAD_ARGUMENT].into(),
        ));
        CstInputValue::Object(fields)
    }

    fn add_to_toml(&self, text: &str, key: &str) -> Result<String> {
        let mut document: DocumentMut = text.parse().context("it is not valid TOML")?;
        let mut empty_table = Table::new();
        empty_table.set_implicit(true);
        let Some(servers) = document
            .entry(key)
            .or_insert(empty_table.into())
            .as_table_like_mut()
        else {
            bail!("`{key}` is not a table");
        };
        if let Some(existing) = servers.get_mut(self.name)
            && self.is_own_entry(
                existing.get("command").and_then(Item::as_str),
                get_first_argument(existing),
            )?
        {
            self.update_toml_entry(existing);
        } else {
            let arguments = toml_edit::value(Array::from_iter([SERVE_ARGUMENT, RELOAD_ARGUMENT]));
            let entry = Table::from_iter([
                ("command", toml_edit::value(self.command)),
                ("args", arguments),
            ]);
            servers.insert(self.name, entry.into());
        }
        Ok(document.to_string())
    }

    fn update_toml_entry(&self, entry: &mut Item) {
        if let Some(command) = entry["command"].as_value_mut() {
            let comments = command.decor().clone();
            *command = self.command.into();
            *command.decor_mut() = comments;
        }
        if let Some(arguments) = entry["args"].as_array_mut()
            && !arguments
                .iter()
                .any(|value| value.as_str() == Some(RELOAD_ARGUMENT))
        {
            arguments.push(RELOAD_ARGUMENT);
        }
    }

    /// Fails on another program's entry, unless `force` is set.
    fn is_own_entry(&self, command: Option<&str>, first_argument: Option<&str>) -> Result<bool> {
        if first_argument == Some(SERVE_ARGUMENT) && command.is_some_and(self.is_dropbag_command) {
            return Ok(true);
        }
        if !self.force {
            bail!(
                "its entry `{}` does not run an existing dropbag executable; choose another name with --name, or replace the entry with --force",
                self.name
            );
        }
        Ok(false)
    }
}

fn get_first_argument(entry: &Item) -> Option<&str> {
    entry.get("args")?.get(0)?.as_str()
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    const JSON: ConfigFormat = ConfigFormat::Json {
        key: "servers",
        has_type_field: false,
    };
    const TOML: ConfigFormat = ConfigFormat::Toml { key: "servers" };
    const FOREIGN_JSON: &str =
        r#"{"servers": {"coach": {"command": "/other", "args": ["serve"], "env": {}}}}"#;
    const FOREIGN_TOML: &str =
        "[servers.coach]\ncommand = \"/other\"\nargs = [\"serve\"]\ntimeout = 5\n";

    fn create_entry(command: &str) -> ServerEntry<'_> {
        ServerEntry {
            name: "coach",
            command,
            force: false,
            is_dropbag_command: |command| command != "/other",
        }
    }

    fn assert_both_formats_have_new_entry(entry: &ServerEntry, json_text: &str, toml_text: &str) {
        let expected = json!({"servers": {"coach": {"command": entry.command, "args": ["serve", "--reload"]}}});
        let json_text = entry.add_to_config(json_text, JSON).unwrap();
        let toml_text = entry.add_to_config(toml_text, TOML).unwrap();
        assert_eq!(serde_json::from_str::<Value>(&json_text).unwrap(), expected);
        assert_eq!(toml::from_str::<Value>(&toml_text).unwrap(), expected);
    }

    #[test]
    fn command_path_is_escaped() {
        assert_both_formats_have_new_entry(&create_entry(r#"C:\Users\Åse "A"\coach.exe"#), "", "");
    }

    #[test]
    fn reinstall_changes_only_command_and_reload_flag() {
        let json = "{ // mine\n\"servers\": {\"coach\": {\"command\": \"/old\", \"args\": [\"serve\"], \"env\": {},}}}";
        let toml =
            "# mine\n[servers.coach]\ncommand = \"/old\" # here\nargs = [\"serve\"]\ntimeout = 5\n";
        for (text, format) in [(json, JSON), (toml, TOML)] {
            let expected = text
                .replace("/old", "/new")
                .replace("\"serve\"]", "\"serve\", \"--reload\"]");
            assert_eq!(
                create_entry("/new").add_to_config(text, format).unwrap(),
                expected
            );
            assert_eq!(
                create_entry("/new")
                    .add_to_config(&expected, format)
                    .unwrap(),
                expected
            );
        }
    }

    #[test]
    fn entry_is_added_to_inline_table() {
        let text = create_entry("/coach")
            .add_to_config("servers = { other = { command = \"x\" } }\n", TOML)
            .unwrap();
        let servers = &toml::from_str::<Value>(&text).unwrap()["servers"];
        assert_eq!(
            [&servers["other"]["command"], &servers["coach"]["command"]],
            ["x", "/coach"]
        );
    }

    #[test]
    fn force_replaces_whole_foreign_entry() {
        let entry = ServerEntry {
            force: true,
            ..create_entry("/coach")
        };
        assert_both_formats_have_new_entry(&entry, FOREIGN_JSON, FOREIGN_TOML);
    }

    #[test]
    fn invalid_config_or_foreign_entry_is_rejected() {
        for (text, format, expected_message) in [
            (r#"{"a": 1 "b": 2}"#, JSON, "not valid JSON"),
            ("[]", JSON, "not a JSON object"),
            (r#"{"servers": 3}"#, JSON, "`servers` is not an object"),
            (FOREIGN_JSON, JSON, "--force"),
            ("[servers", TOML, "not valid TOML"),
            ("servers = 3", TOML, "`servers` is not a table"),
            (FOREIGN_TOML, TOML, "--force"),
            (
                "[servers.coach]\nurl = \"https://other.invalid\"",
                TOML,
                "--force",
            ),
        ] {
            let error = create_entry("/coach")
                .add_to_config(text, format)
                .unwrap_err();
            assert!(
                error.to_string().contains(expected_message),
                "{text}: {error}"
            );
        }
    }
}
