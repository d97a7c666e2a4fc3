//! What Java needs to know of a source: the file name that it must have, and the class to start.

/// What a source with no public class is built as. From Java 25, a `main` outside any class is in this one.
pub(super) const UNNAMED: &str = "Main";

#[derive(Debug, Default, PartialEq)]
pub(super) struct Classes {
    /// The public top-level class, which `javac` wants the file to be named after.
    pub public: Option<String>,
    /// The full name of the class that has `main`.
    pub main: Option<String>,
}

impl Classes {
    /// Of several classes with a `main`, a judge starts the one that the file is named after.
    pub fn of(source: &str, file_stem: &str) -> Self {
        let tokens = tokens(source);
        let mut classes = Self::default();
        let mut package = String::new();
        // For each open brace, the class whose body it starts.
        let mut open: Vec<Option<&str>> = Vec::new();
        let (mut declared, mut is_public, mut best_claim) = (None, false, 0);
        for (index, &token) in tokens.iter().enumerate() {
            match (token, &tokens[index + 1..]) {
                ("package", rest) => {
                    package = rest.iter().copied().take_while(|&part| part != ";").chain(["."]).collect();
                }
                ("public", _) if open.is_empty() => is_public = true,
                ("class" | "interface" | "enum" | "record", [name, ..]) if name.starts_with(is_letter) => {
                    declared = Some(*name);
                    if std::mem::take(&mut is_public) {
                        classes.public = Some((*name).to_owned());
                    }
                }
                ("{", _) => open.push(declared.take()),
                ("}", _) => drop(open.pop()),
                ("void", ["main", "(", ..]) => {
                    let path: Vec<&str> = open.iter().flatten().copied().collect();
                    let (claim, name) = match path[..] {
                        [] => (4, UNNAMED.to_owned()),
                        [only] if classes.public.as_deref() == Some(only) => (3, only.to_owned()),
                        [only] if only == file_stem => (2, only.to_owned()),
                        _ => (1, path.join("$")),
                    };
                    if claim > best_claim {
                        (best_claim, classes.main) = (claim, Some(format!("{package}{name}")));
                    }
                }
                _ => {}
            }
        }
        if best_claim == 4 {
            classes.public = None;
        }
        classes
    }
}

fn is_letter(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

/// Words and marks, without comments and quoted text.
fn tokens(source: &str) -> Vec<&str> {
    const SKIPPED: [(&str, &str); 5] =
        [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'")];
    let mut tokens = Vec::new();
    let mut rest = source.trim_start();
    while let Some(first) = rest.chars().next() {
        if let Some((opener, closer)) = SKIPPED.iter().find(|(opener, _)| rest.starts_with(opener)) {
            let mut inside = rest[opener.len()..].chars();
            while !inside.as_str().starts_with(closer)
                && let Some(c) = inside.next()
            {
                if c == '\\' && first != '/' {
                    inside.next();
                }
            }
            rest = inside.as_str().strip_prefix(closer).unwrap_or("");
        } else {
            let length = rest.find(|c| !is_letter(c)).unwrap_or(rest.len()).max(first.len_utf8());
            tokens.push(&rest[..length]);
            rest = &rest[length..];
        }
        rest = rest.trim_start();
    }
    tokens
}

#[cfg(test)]
mod tests {
    use super::Classes;

    #[test]
    fn comments_and_text_name_no_class() {
        let classes = Classes::of(
            r#"package a.b; // public class Wrong {
            class Helper { char c = '{'; String s = "\" void main( }"; Object o = Helper.class; }
            /* void main( */ public final class Right { static class Inner { static void main(String[] a) {} } }"#,
            "sol",
        );
        assert_eq!(classes.public.as_deref(), Some("Right"));
        assert_eq!(classes.main.as_deref(), Some("a.b.Right$Inner"));
    }

    #[test]
    fn the_public_class_is_preferred() {
        let classes = Classes::of("class A { void main() {} } public class B { void main() {} }", "sol");
        assert_eq!(classes.main.as_deref(), Some("B"));
    }
}
