//! Where the cubies and stickers of a cube are, and how a turn carries them.

use itertools::{Itertools, iproduct};

/// Faces are numbered in this order, so opposite ones are three apart.
pub(super) const FACES: &str = "URFDLB";

type Vector = [i8; 3];

/// For each face: the way that it faces, and the ways right and down on it in the usual net.
const FRAMES: [[Vector; 3]; 6] = [
    [[0, 1, 0], [1, 0, 0], [0, 0, 1]],
    [[1, 0, 0], [0, 0, -1], [0, -1, 0]],
    [[0, 0, 1], [1, 0, 0], [0, -1, 0]],
    [[0, -1, 0], [1, 0, 0], [0, 0, -1]],
    [[-1, 0, 0], [0, 0, 1], [0, -1, 0]],
    [[0, 0, -1], [-1, 0, 0], [0, -1, 0]],
];

#[derive(Debug)]
pub(super) struct Cubie {
    position: Vector,
    /// The faces that it lies on, clockwise from `U` or `D`, or else from `F` or `B`.
    pub faces: Vec<usize>,
}

/// The corners, then any edges, then any centres.
pub(super) fn cubies(size: usize) -> Vec<Cubie> {
    let steps: &[i8] = if size == 2 { &[-1, 1] } else { &[-1, 0, 1] };
    let cubie = |(&x, &y, &z)| {
        let position = [x, y, z];
        let lies_on = |&face: &usize| dot(position, normal(face)) == 1;
        let mut faces = [0, 3, 2, 5, 1, 4].into_iter().filter(lies_on).collect_vec();
        if faces.len() == 3 && cross(normal(faces[0]), normal(faces[1])) == normal(faces[2]) {
            faces.swap(1, 2);
        }
        (!faces.is_empty()).then_some(Cubie { position, faces })
    };
    let cubies = iproduct!(steps, steps, steps).filter_map(cubie);
    let with_faces = |faces| cubies.clone().filter(move |cubie| cubie.faces.len() == faces);
    [3, 2, 1].into_iter().flat_map(with_faces).collect()
}

impl Cubie {
    /// The source and twist for each slot when the `layers` turn clockwise, as seen from `face`. The layer
    /// of the face itself is 1.
    pub fn sources(cubies: &[Self], face: char, layers: &[i8]) -> Vec<(usize, usize)> {
        let axis = normal(FACES.find(face).expect("it is a face"));
        let turned_back = |it: Vector| {
            let (along, across) = (dot(axis, it), cross(axis, it));
            std::array::from_fn(|at| axis[at] * along + across[at])
        };
        let source = |(slot, cubie): (usize, &Self)| {
            if !layers.contains(&dot(axis, cubie.position)) {
                return Some((slot, 0));
            }
            let from = cubies.iter().position(|it| it.position == turned_back(cubie.position))?;
            let facing = turned_back(normal(cubie.faces[0]));
            Some((from, cubies[from].faces.iter().position(|&face| normal(face) == facing)?))
        };
        cubies.iter().enumerate().map(|it| source(it).expect("a turn keeps the cube")).collect()
    }

    /// The place of its sticker on `face` in a facelet string.
    pub fn facelet(&self, face: usize, size: usize) -> usize {
        let [_, right, down] = FRAMES[face];
        let place = |way| usize::from(dot(self.position, way).abs_diff(-1)) * (size - 1) / 2;
        (face * size + place(down)) * size + place(right)
    }
}

fn normal(face: usize) -> Vector {
    FRAMES[face][0]
}

fn dot(a: Vector, b: Vector) -> i8 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn cross(a: Vector, b: Vector) -> Vector {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}
