//! The `constants` of `problem.yaml`, which stand as `{{name}}` in a package's programs and settings.

use bstr::ByteSlice;

use super::yaml::Yaml;

/// Each tag, braces and all, with its value.
#[derive(Clone, Default)]
pub(super) struct Constants(Vec<(String, String)>);

impl Constants {
    pub fn of(settings: &Yaml) -> Self {
        let mut constants = Self::default();
        let Some(all) = settings.get("constants") else { return constants };
        for (name, node) in all.entries() {
            if let Some(value) = node.get("value").unwrap_or(node).text() {
                constants.add(name, value);
            }
            for (form, node) in node.entries() {
                if let Some(value) = node.text() {
                    constants.add(&format!("{name}.{form}"), value);
                }
            }
        }
        constants
    }

    fn add(&mut self, name: &str, value: &str) {
        self.0.push((["{{", name, "}}"].concat(), value.to_owned()));
    }

    /// A source may be in any encoding that has ASCII.
    pub fn fill(&self, content: &[u8]) -> Vec<u8> {
        let mut filled = content.to_vec();
        for (tag, value) in &self.0 {
            if content.contains_str(tag) {
                filled = filled.replace(tag, value);
            }
        }
        filled
    }
}
