//! The `constants` of `problem.yaml`, which stand as `{{name}}` in a package's programs and settings.

use super::yaml::Yaml;

pub(super) struct Constants(Vec<(String, String)>);

impl Constants {
    pub fn of(settings: &Yaml) -> Self {
        let mut pairs = Vec::new();
        for (name, node) in settings.get("constants").map_or(&[][..], |all| all.entries()) {
            let plain = node.text().or_else(|| node.get("value")?.text());
            pairs.extend(plain.map(|value| (format!("{{{{{name}}}}}"), value.to_owned())));
            for (form, node) in node.entries() {
                pairs.extend(node.text().map(|value| (format!("{{{{{name}.{form}}}}}"), value.to_owned())));
            }
        }
        Self(pairs)
    }

    /// The text with the constants put in, if it has any.
    pub fn fill(&self, text: &str) -> Option<String> {
        let mut used = self.0.iter().filter(|(tag, _)| text.contains(tag)).peekable();
        used.peek()?;
        Some(used.fold(text.to_owned(), |text, (tag, value)| text.replace(tag, value)))
    }
}
