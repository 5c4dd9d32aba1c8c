use jostle::glam::Vec3;

use crate::{assert_bounds, assert_refused, corners, random, read};

pub const HOUSE: &str = "mtllib missing.mtl
v 0 0 0
v 2 0 0
v 2 1 0
v 0 1 0 1 0.5 0.5
o house
g front wall
f 1/1/1 2/2/1 3//1 4 # a quad
g roof
v 1 2 0
f -2 -3 \\
  -1
l 1 2
p 1
o sign
f 1 2 6
v 0 0 3e0
";

fn obj(text: &str) -> Result<jostle_mesh::Model, jostle_mesh::ReadError> {
    read(&[("a.obj", text.as_bytes())])
}

#[test]
fn parts_are_found_by_object_or_group() {
    let model = obj(HOUSE).unwrap();
    assert_eq!(model.parts().iter().map(|part| part.name()).collect::<Vec<_>>(), ["front wall", "roof", "sign"]);
    for (name, area) in [("house", 3.0), ("front wall", 2.0), ("wall", 2.0), ("roof", 1.0), ("sign", 3.0)] {
        assert_eq!(model.part(name).unwrap().area(), area, "{name}");
    }
    assert_eq!(model.parts_named(|name| name.starts_with('r') || name == "sign").unwrap().area(), 4.0);
    assert_bounds(&model.mesh(), [0.0; 3], [2.0, 2.0, 3.0]);
    assert_eq!(model.mesh().vertices().len(), 6);
    assert!(model.part("door").unwrap_err().to_string().contains(r#"no part is named "door"; the names are ["front"#));
}

#[test]
fn a_file_as_people_save_it_reads_like_a_clean_one() {
    let utf16 = format!("\u{feff}{HOUSE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        format!("\u{feff}{}", HOUSE.split_once('\n').unwrap().1),
        HOUSE.replace('\n', "\r\n"),
        HOUSE.replace('\n', "\r"),
        HOUSE.replace(' ', " \t"),
        format!("# exported to C:\\models\\\n{}\x1a", HOUSE.split_once('\n').unwrap().1.trim_end()),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16, [b"# caf\xe9\n", HOUSE.as_bytes()].concat()]) {
        assert_eq!(read(&[("My Models\\A.OBJ", &bytes)]).unwrap().mesh(), obj(HOUSE).unwrap().mesh());
    }
}

#[test]
fn a_concave_face_is_covered_once_and_keeps_its_winding() {
    let mut random = random(3);
    for count in 4..60 {
        let angle = |corner: usize| corner as f32 / count as f32 * std::f32::consts::TAU;
        let (u, v) = Vec3::new(random() - 0.5, random() - 0.5, random() - 0.5).normalize().any_orthonormal_pair();
        let star: Vec<Vec3> =
            (0..count).map(|i| (u * angle(i).cos() + v * angle(i).sin()) * (0.2 + random())).collect();
        let area = (0..count).map(|i| star[i].cross(star[(i + 1) % count]).length() / 2.0).sum::<f32>();
        let vertices: String = star.iter().map(|p| format!("v {} {} {}\n", p.x, p.y, p.z)).collect();
        let face: String = (1..=count).map(|index| format!(" {index}")).collect();
        let mesh = obj(&format!("{vertices}f{face}")).unwrap().mesh();
        assert_eq!(mesh.triangles().len(), count - 2);
        assert!((mesh.area() / area - 1.0).abs() < 1e-4, "{count} corners");
        assert!(corners(&mesh).all(|[a, b, c]| (b - a).cross(c - a).dot(u.cross(v)) > -1e-6));
    }
}

#[test]
fn an_error_names_the_file_the_line_and_the_cause() {
    let triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
    for (text, expected) in [
        ("\r\nv 0,5 1 2".into(), r#"a.obj: line 2: a vertex must be three numbers such as -1.5, got "0,5""#),
        ("v 1 2".into(), "line 1: a vertex must be three numbers"),
        (format!("{triangle}f 1 2 4"), r#"line 4: a face's vertex must be from 1 to 3, or from -1 to -3, got "4""#),
        (format!("{triangle}f 0 1 2"), r#"got "0""#),
        (format!("{triangle}f -4 1 2"), r#"got "-4""#),
        (format!("{triangle}v nan 0 0\nf 1 2 4"), "line 5: a vertex must be finite"),
        (format!("{triangle}l 1 2"), "a.obj: it has no faces"),
        (format!("{triangle}f{}", " 1 2 3 2 3".repeat(1000)), "concave face must be at most 4096, got 5000"),
    ] {
        assert_refused(obj(&text), expected);
    }
    assert_refused(read(&[("a.stl", b"solid")]), "a.stl: a model's name must end in .obj");
}

#[test]
fn a_material_lasts_until_the_next_and_a_name_may_be_windows_1252() {
    let text = b"v 0 0 0\nv 0 0 1\nv 1 0 1\nv 1 0 0\nf 1 2 3\nusemtl ice\nf 1 2 3 4\no C\x9cur\nf 1 2 3\nusemtl wet mud\nf 1 3 4";
    let model = read(&[("a.obj", text)]).unwrap();
    assert_eq!(model.materials().collect::<Vec<_>>(), [None, Some("ice"), Some("ice"), Some("ice"), Some("wet mud")]);
    assert_eq!(model.with_material(|name| name == Some("ice")).unwrap().area(), 1.5);
    assert_eq!((model.parts()[1].name(), model.parts()[1].material(1)), ("Cœur", Some("wet mud")));
}
