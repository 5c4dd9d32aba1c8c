//! The examples of docs/scenes.md.

use serde_json::Value;

use crate::{holds, repository, run};

#[test]
fn each_scene_in_the_manual_prints_what_is_shown_under_it() {
    let manual = std::fs::read_to_string(repository("docs/scenes.md")).unwrap().replace("\r\n", "\n");
    let blocks: Vec<_> = manual.split("```").skip(1).step_by(2).collect();
    let examples =
        blocks.windows(2).filter_map(|pair| pair[0].strip_prefix("json\n").zip(pair[1].strip_prefix("jsonl\n")));
    let examples_folder = repository("examples/scenes").display().to_string().replace('\\', "/");
    let checked = examples.map(|(scene, output)| {
        let got = Value::from(run(scene.replace("examples/scenes", &examples_folder)).ok().lines());
        let shown: Value = output.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()).collect();
        assert!(holds(&got, &shown) && holds(&shown, &got), "got   {got}\nshown {shown}");
    });
    assert_eq!(checked.count(), 3);
}
