//! Catches what each test logs.

use std::cell::RefCell;

thread_local!(static ERRORS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) });

struct Catcher;

impl log::Log for Catcher {
    fn enabled(&self, metadata: &log::Metadata) -> bool {
        metadata.level() == log::Level::Error
    }

    fn log(&self, record: &log::Record) {
        ERRORS.with_borrow_mut(|errors| errors.push(record.args().to_string()));
    }

    fn flush(&self) {}
}

/// The errors since the last call.
pub fn take_errors() -> Vec<String> {
    log::set_logger(&Catcher).ok();
    log::set_max_level(log::LevelFilter::Error);
    ERRORS.take()
}
