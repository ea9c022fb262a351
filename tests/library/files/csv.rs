//! Tables of balls, as people save them.

use super::import;
use crate::*;

#[test]
fn csv_as_people_save_it_reads_like_a_clean_file() {
    let clean = "x,y,radius\n1.5,2,0.25\n-3,4.75,1\n";
    let utf_16: Vec<u8> = [0xfeff]
        .into_iter()
        .chain(clean.encode_utf16())
        .flat_map(u16::to_le_bytes)
        .collect();
    let variants = [
        "\u{feff}x,y,radius\r\n1.5,2,0.25\r\n-3,4.75,1",
        "x,y,radius\r1.5,2,0.25\r-3,4.75,1\r",
        "X\tY\tRadius\n1.5\t2\t0.25\n-3\t4.75\t1\n",
        "x;y;radius\n1,5;2;0,25\n-3;4,75;1\n",
        "\"radius\",\"y\",\"x\"\n\"0.25\",\"2\",\"1.5\"\n1, 4.75, -3\n",
        "My balls,,\n\nx,y,radius\n1.5,2,0.25\n,,\n\n-3,4.75,1\n",
        "# x y radius\n1.5e+00 2.0e+00 2.5e-01\n-3.0e+00 4.75e+00 1.0e+00\n",
        "x,y,radius\n#Two balls, one left out\n1.5,2,0.25\n#9,9,9\n-3,4.75,1\n",
        ",x,y,radius\n0,1.5,2,0.25\n1,-3,4.75,1\n",
        "x,y,radius\n# sieved,\"coarse\n1.5,2,0.25\n-3,4.75,1\n",
        "x,y,radius,note\n1.5,2,0.25,\"two\nlines\"\n-3,4.75,1,\n",
        "X (mm),Y (mm),R [mm]\n1.5,2,0.25\n-3,4.75,1\n",
        "x,y,r\n(µm),(µm),(µm)\n1.5,2,0.25\n-3,4.75,1\n",
    ];
    for variant in variants.map(str::as_bytes).into_iter().chain([&utf_16[..]]) {
        assert_eq!(
            import(variant),
            import(clean.as_bytes()),
            "{}",
            variant.escape_ascii()
        );
    }
    assert_eq!(import(clean.as_bytes()).unwrap()[1].position, [-3.0, 4.75]);
}

#[test]
fn csv_that_could_be_misread_is_refused_with_its_line() {
    for csv in [
        "x,y\n1,2\n1,5,2,5\n",
        "x;y\n1,5;2\n1.234,5;2\n",
        "x,y\n1,2\n3,nan\n",
        "x,y\n1,2\n3\n",
        "x,y\n1,2\n#DIV/0!,4\n",
        "x,y\n1,2\n#N/A,#N/A\n",
        "x,y,note\n1,2,\n3,4,\"big\n5,6,small\n",
        "A title\nx,y,radius\nmm,mm,px\n1,2,3\n",
    ] {
        let message = import(csv.as_bytes()).unwrap_err().to_string();
        assert!(message.contains("balls.csv:3"), "{message}");
    }
}

#[test]
fn angles_and_spins_are_turned_into_radians() {
    for table in [
        "x,y,angle (deg),spin (rpm)\n1,1,90,60",
        "x,y,angle [°],spin [deg/s]\n1,1,90,360",
        "x,y,angle,spin\nmm,mm,rev,Hz\n1,1,0.25,1",
        "x,y,angle (Degrees),spin (rev/min)\n1,1,90,60",
        "x,y,angle (rad),spin (rad/s)\n1,1,1.570796,6.283185",
    ] {
        let ball = import(table.as_bytes()).unwrap()[0];
        assert_near(ball.angle, std::f32::consts::FRAC_PI_2, 1e-5);
        assert_near(ball.spin, std::f32::consts::TAU, 1e-5);
    }
    let refusal = import(b"x,y,angle (gon)\n1,1,100").unwrap_err().to_string();
    assert!(refusal.contains("`angle` is in \"gon\""), "{refusal}");
}

#[test]
fn one_frame_of_a_dump_opens() {
    let clean = import(b"x,y,radius,spin\n1,2,0.5,3\n4,5,0.25,0").unwrap();
    let head = "ITEM: TIMESTEP\n500\nITEM: NUMBER OF ATOMS\n2\nITEM: BOX BOUNDS ff ff pp\n0 9\n0 9\n-1 1\nITEM: ATOMS";
    for atoms in [
        "id type x y z radius omegaz \n1 1 1 2 0 0.5 3 \n2 1 4 5 0 0.25 0 \n",
        "xu yu diameter omegaz\n1 2 1 3\n4 5 0.5 0\n",
    ] {
        let frame = format!("{head} {atoms}");
        assert_eq!(import(frame.as_bytes()).unwrap(), clean);
        let refusal = import(frame.repeat(2).as_bytes()).unwrap_err().to_string();
        assert!(refusal.contains("a second frame"), "{refusal}");
    }
}
