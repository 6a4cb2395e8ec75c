//! Reports reach a logger. A logger is the whole program's, so this test is a program of its own.

use std::sync::Mutex;

use multiplane::prelude::*;

#[path = "fixtures/made.rs"]
mod made;

struct Logger(Mutex<Vec<(log::Level, String, String)>>);

impl log::Log for Logger {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }

    fn log(&self, record: &log::Record) {
        self.0.lock().unwrap().push((record.level(), record.target().into(), record.args().to_string()));
    }

    fn flush(&self) {}
}

#[test]
fn a_report_goes_to_the_logger_once_and_is_among_the_warnings() -> GameResult {
    static LOGGER: Logger = Logger(Mutex::new(Vec::new()));
    log::set_logger(&LOGGER).unwrap();
    log::set_max_level(log::LevelFilter::Warn);

    let atlas = "s.png\nkept\nbounds:0,0,2,2\ngone\nbounds:9,9,2,2\n";
    let mut game =
        made::game_with((8.0, 8.0), vec![("s.atlas", atlas.into()), ("s.png", made::png(2, 2, |_, _| made::RED))]);
    assert!(game.warnings().is_empty());
    game.context().assets.atlas("s.atlas")?;
    game.context().assets.atlas("S.ATLAS")?;
    let [warning] = game.warnings() else { panic!("{:?}", game.warnings()) };
    assert!(warning.contains("s.atlas: passed over: frame \"gone\""), "{warning}");
    assert_eq!(*LOGGER.0.lock().unwrap(), [(log::Level::Warn, "multiplane".into(), warning.clone())]);

    // A missing glyph is only logged, since a released game's tests may expect no warnings of text that has one.
    let markup = multiplane::Markup::new("[wave]世♥[/wave]界", &[])?;
    for label in [Label::new("a世 世"), Label::new("世\u{200d}"), Label::rich(markup)] {
        assert!(label.size().x > 0.0);
    }
    let missing: Vec<String> = LOGGER.0.lock().unwrap().drain(1..).map(|(.., message)| message).collect();
    let expected = ["'世' (U+4E16)", "'界' (U+754C)"];
    assert_eq!(missing, expected.map(|it| format!("a font has no glyph for {it}; use another, or a `Font::fallback`")));
    Ok(())
}
