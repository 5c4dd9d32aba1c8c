//! The flags in a page's address: `?mode=night&mute` is `--mode night --mute`.

use clap::{ArgAction, CommandFactory, FromArgMatches};

use crate::arguments::Arguments;

/// Keys that are not the game's are passed over, since links gather them on their way.
pub fn parse(query: &str) -> Result<Arguments, String> {
    let mut command = Arguments::command().no_binary_name(true).args_override_self(true);
    command.build();
    let mut flags = Vec::new();
    for (key, value) in form_urlencoded::parse(query.trim_start_matches('?').as_bytes()) {
        match command.get_arguments().find(|flag| flag.get_long() == Some(&key)).map(|flag| flag.get_action()) {
            Some(_) if key == "serve" => return Err("A page cannot host. Host from a desktop, and join here.".into()),
            Some(ArgAction::Set) => flags.push(format!("--{key}={value}")),
            Some(ArgAction::SetTrue) if !matches!(&*value, "0" | "false") => flags.push(format!("--{key}")),
            _ => {}
        }
    }
    let parsed = command.try_get_matches_from_mut(flags).and_then(|matches| Arguments::from_arg_matches(&matches));
    parsed.map_err(|error| {
        let text = error.to_string();
        let cause = text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default().to_owned();
        let as_key = |cause: String, flag: &clap::Arg| cause.replace(&flag.to_string(), flag.get_long().unwrap_or(""));
        format!("The page's address is wrong: {}", command.get_arguments().fold(cause, as_key))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_decoded_and_strange_keys_are_passed_over() {
        let arguments = parse("?utm_source=x&world=my%20h%C3%BCt+2&help&mute&colliders=0&seed=1&seed=4&").unwrap();
        assert_eq!(arguments.world.as_deref(), Some("my hüt 2".as_ref()));
        assert_eq!((arguments.mute, arguments.colliders, arguments.options().seed), (true, false, 4));
        for url in ["ws://127.0.0.1:1/key", "ws%3A%2F%2F127.0.0.1%3A1%2Fkey"] {
            assert_eq!(parse(&format!("join={url}")).unwrap().join.unwrap(), "ws://127.0.0.1:1/key");
        }
    }

    #[test]
    fn an_error_speaks_of_the_address_and_not_of_a_command_line() {
        for (query, expected) in [
            ("mode=hard", "invalid value 'hard' for 'mode'"),
            ("time=25", "from 0 to 24"),
            ("mode", "'mode'"),
            ("join=a&world=b", "'join' cannot be used with 'world'"),
            ("serve", "cannot host"),
        ] {
            let message = parse(query).err().unwrap();
            assert!(message.contains(expected) && !message.contains("--") && !message.contains("Usage"), "{message}");
        }
    }
}
