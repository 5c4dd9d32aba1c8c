use crate::{assert_bounds, assert_refused, read};

/// An L-shaped face in a file with z up and centimetres, on a node inside another.
pub const ELL: &str = r#"; FBX 7.4.0 project file
FBXHeaderExtension:  {
    FBXVersion: 7400
}
GlobalSettings:  {
    Properties70:  {
        P: "UpAxis", "int", "Integer", "",2
        P: "UpAxisSign", "int", "Integer", "",1
        P: "FrontAxis", "int", "Integer", "",1
        P: "FrontAxisSign", "int", "Integer", "",-1
        P: "CoordAxis", "int", "Integer", "",0
        P: "CoordAxisSign", "int", "Integer", "",1
        P: "UnitScaleFactor", "double", "Number", "",1
    }
}
Objects:  {
    Geometry: 1, "Geometry::ell", "Mesh" {
        Vertices: *18 {
            a: 200,0,0,200,100,0,100,100,0,100,200,0,0,200,0,0,0,0
        }
        PolygonVertexIndex: *6 {
            a: 0,1,2,3,4,-6
        }
    }
    Model: 2, "Model::floor", "Mesh" {
    }
    Model: 3, "Model::upstairs", "Null" {
        Properties70:  {
            P: "Lcl Translation", "Lcl Translation", "", "A",0,0,300
        }
    }
}
Connections:  {
    C: "OO",3,0
    C: "OO",2,3
    C: "OO",1,2
}
"#;

#[test]
fn a_scene_comes_in_metres_with_y_up() {
    for text in [ELL.into(), format!("\u{feff}{}", ELL.replace('\n', "\r\n"))] {
        let model = read(&[("A.FBX", text.as_bytes())]).unwrap();
        assert_eq!(model.parts()[0].names().collect::<Vec<_>>(), ["floor", "ell", "upstairs"]);
        assert_bounds(&model.mesh(), [0.0, 3.0, -2.0], [2.0, 3.0, 0.0]);
        assert!((model.mesh().area() - 3.0).abs() < 1e-5);
    }
}

#[test]
fn a_damaged_file_is_refused() {
    assert_refused(read(&[("a.fbx", ELL.replace("3,4,-6", "3,9,-6").as_bytes())]), "a.fbx: it is damaged");
    assert_refused(read(&[("a.fbx", b"Kaydara FBX Binary  \0\x1a\0\xe8\x1c\0\0\xff")]), "a.fbx: it is damaged");
}

#[test]
fn a_node_has_its_material_and_its_user_properties() {
    let text = ELL
        .replace("\"A\",0,0,300", "\"A\",0,0,300\n P: \"collider\", \"KString\", \"\", \"U\", \"convex\"")
        .replace("    Model: 2,", "    Material: 4, \"Material::ice\", \"\" {\n    }\n    Model: 2,")
        .replace("C: \"OO\",1,2", "C: \"OO\",1,2\n    C: \"OO\",4,2");
    let model = read(&[("a.fbx", text.as_bytes())]).unwrap();
    assert_eq!(model.materials().collect::<Vec<_>>(), [Some("ice"); 4]);
    assert_eq!(model.parts()[0].properties().collect::<Vec<_>>(), [("collider", "convex")]);
}
