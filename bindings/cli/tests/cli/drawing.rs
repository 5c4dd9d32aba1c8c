//! What `jostle draw` puts in a picture.

use quick_xml::events::Event;
use serde_json::json;

use crate::{Folder, jostle, repository};

/// The names of the elements, and all the text. It panics unless the SVG is well formed.
pub fn parse(svg: &str) -> (Vec<String>, String) {
    assert!(!svg.contains("NaN") && !svg.chars().any(|c| c < ' ' && c != '\n'));
    let (mut reader, mut elements, mut text) = (quick_xml::Reader::from_str(svg), Vec::new(), String::new());
    loop {
        match reader.read_event().unwrap() {
            Event::Start(tag) | Event::Empty(tag) => {
                tag.attributes().for_each(|attribute| drop(attribute.unwrap()));
                elements.push(String::from_utf8_lossy(tag.name().0).into_owned());
            }
            Event::Text(words) => text += &words.decode().unwrap(),
            Event::GeneralRef(name) => text += quick_xml::escape::resolve_xml_entity(&name.decode().unwrap()).unwrap(),
            Event::Eof => return (elements, text),
            _ => {}
        }
    }
}

#[test]
fn every_example_is_drawn_with_its_paths_and_contacts() {
    let golden = std::fs::read_dir(repository("examples/scenes/golden")).unwrap().map(|entry| entry.unwrap().path());
    let folder = Folder::new();
    let picture = folder.0.join("picture.svg");
    for scene in golden.filter(|path| !path.ends_with("hashes.json")).chain([repository("examples/scenes/cave.json")]) {
        jostle("draw", &scene, &["-o", picture.to_str().unwrap()]).ok();
        let (elements, text) = parse(&std::fs::read_to_string(&picture).unwrap());
        assert!(elements.len() > 20 && text.contains("path travelled") && text.contains("contact"), "{scene:?}");
    }
}

#[test]
fn things_are_drawn_where_they_end_with_y_either_way() {
    let ball = |y, speed| json!({"position": [0, y], "velocity": [speed, 0], "colliders": [{"shape": {"ball": 1}}]});
    let scene = json!({"dim": 2, "bodies": [ball(0, 0), ball(4, 8)], "script": [{"step": {"dt": 1}}]});
    let folder = Folder::new();
    let scene = folder.write("scene.json", scene.to_string());
    // 10 units across 1,000 pixels, inside margins of 28 and under a title.
    for (way, first, second) in [("up", 562, 162), ("down", 162, 562)] {
        let svg = jostle("draw", &scene, &["--width", "1056", "--y", way]).ok().stdout;
        assert!(svg.contains(&format!(r#"<circle cx="128" cy="{first}" r="100""#)), "{svg}");
        assert!(svg.contains(&format!(r#"<circle cx="928" cy="{second}" r="100""#)), "{svg}");
        assert!(svg.contains(&format!("M128 {second} 928 {second}")), "{svg}");
    }
}

#[test]
fn names_stay_text() {
    let name = "</text><script>\"a\"&amp;\\";
    for dim in [2, 3] {
        let zero = vec![0; dim];
        let terrain =
            json!({"name": name, "kinds": {name: {"response": "solid"}}, "fill": [{"kind": name, "from": zero}]});
        let body = json!({"name": format!("{name}\n\u{1b}"), "colliders": [{"shape": {"ball": 0.5}}]});
        let scene = json!({"dim": dim, "terrains": [terrain], "bodies": [body], "script": [{"step": {}}]});
        let folder = Folder::new();
        let scene = folder.write("a&b.json", scene.to_string());

        let (elements, text) = parse(&jostle("draw", &scene, &[]).ok().stdout);
        assert!(!elements.contains(&"script".to_owned()) && text.matches(name).count() >= 2, "{text}");
        let event = jostle("run", &scene, &[]).ok().lines()[0]["events"][0].clone();
        assert_eq!((&event["self"], &event["kind"]), (&body["name"], &json!(name)));
        assert!(!jostle("inspect", &scene, &[]).ok().stdout.contains('\u{1b}'));
    }
}

#[test]
fn an_empty_scene_is_drawn_and_a_refused_command_is_reported() {
    for dim in [2, 3] {
        let folder = Folder::new();
        let ran =
            jostle("draw", &folder.write("a.json", json!({"dim": dim, "script": [{"remove": "x"}]}).to_string()), &[]);
        assert_eq!((ran.status, parse(&ran.stdout).0[0].as_str()), (1, "svg"));
        assert!(ran.stderr.contains("a.json: script[0]"), "{}", ran.stderr);
    }
}
