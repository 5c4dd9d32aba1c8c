//! Serves the browser build of the game to this computer, so that playing it takes nothing but Rust.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::Path;
use std::process::ExitCode;
use std::{env, fs, thread};

/// All that is served: the address, the file and its type.
const FILES: [(&str, &str, &str); 3] = [
    ("/", "index.html", "text/html; charset=utf-8"),
    ("/voxel-game.js", "voxel-game.js", "text/javascript"),
    ("/voxel-game_bg.wasm", "voxel-game_bg.wasm", "application/wasm"),
];

const LONGEST_REQUEST: u64 = 64 * 1024;

fn main() -> ExitCode {
    let Err(reason) = serve() else { return ExitCode::SUCCESS };
    eprintln!("error: {reason}");
    ExitCode::FAILURE
}

fn serve() -> Result<(), String> {
    let arguments: Vec<_> = env::args().skip(1).collect();
    let [folder, port] = arguments.as_slice() else { return Err("usage: voxel-game-web FOLDER PORT".into()) };
    let port: u16 = port.parse().map_err(|_| format!("the port must be 0 to 65535, got {port}"))?;
    let (address, listener) = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .and_then(|listener| Ok((listener.local_addr()?, listener)))
        .map_err(|error| format!("cannot listen on port {port}: {error}"))?;
    println!("The game is at http://{address}/");
    thread::scope(|scope| {
        for stream in listener.incoming().flatten() {
            // Browsers open connections that they never use, which must not hold up the rest.
            scope.spawn(|| answer(stream, Path::new(folder)));
        }
    });
    Ok(())
}

fn answer(mut stream: TcpStream, folder: &Path) -> io::Result<()> {
    let lines = BufReader::new((&stream).take(LONGEST_REQUEST)).lines().map_while(Result::ok);
    let request: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let wanted = request.first().and_then(|line| line.split([' ', '?']).nth(1));
    let file = FILES.iter().find(|(address, ..)| Some(*address) == wanted);
    let (status, kind, body) = match file.map(|(_, name, kind)| (fs::read(folder.join(name)), *kind)) {
        Some((Ok(body), kind)) => ("200 OK", kind, body),
        _ => ("404 Not Found", "text/plain", b"Not found".to_vec()),
    };
    let length = body.len();
    write!(
        stream,
        "HTTP/1.0 {status}\r\nContent-Type: {kind}\r\nContent-Length: {length}\r\nCache-Control: no-cache\r\n\r\n"
    )?;
    stream.write_all(&body)
}
