//! Serves a packed game on the loopback address.

use std::net::Ipv4Addr;

use anyhow::{Result, anyhow};
use tiny_http::{Header, Request, Response};

use super::contents::{Contents, Entry};
use crate::console;

pub struct Server(tiny_http::Server);

impl Server {
    pub fn bind(port: u16) -> Result<Self> {
        let server = tiny_http::Server::http((Ipv4Addr::LOCALHOST, port));
        server.map(Self).map_err(|error| anyhow!("cannot serve on port {port}: {error}. Choose another with --port"))
    }

    /// Goes on until the program is stopped. It answers from memory, so no request can reach another file.
    pub fn serve(&self, contents: &Contents) -> Result<()> {
        console::status("Serving", format_args!("http://{}/ until Ctrl-C", self.0.server_addr()));
        std::thread::scope(|scope| {
            for request in self.0.incoming_requests() {
                // A browser may hang up at any time.
                scope.spawn(|| _ = answer(request, contents));
            }
        });
        Ok(())
    }
}

fn answer(request: Request, contents: &Contents) -> std::io::Result<()> {
    let path = request.url().split('?').next().unwrap_or_default().trim_start_matches('/');
    let name = if path.is_empty() { "index.html" } else { path };
    let Some(Entry::Bytes(bytes)) = contents.get(name) else { return request.respond(Response::empty(404)) };
    let kind = mime_guess::from_path(name).first_or_octet_stream();
    let headers = [("Content-Type", kind.as_ref()), ("Cache-Control", "no-cache")];
    let headers = headers.into_iter().filter_map(|(name, value)| Header::from_bytes(name, value).ok()).collect();
    request.respond(Response::new(200.into(), headers, &bytes[..], Some(bytes.len()), None))
}

#[test]
fn only_the_packed_files_are_served_and_only_on_loopback() -> Result<()> {
    use std::io::Write;

    let contents = ["index.html", "game.wasm"].map(|name| (name.into(), Entry::Bytes(name.into()))).into();
    let server = Server::bind(0)?;
    let address = server.0.server_addr().to_ip().unwrap();
    assert!(address.ip().is_loopback());
    assert!(Server::bind(address.port()).is_err_and(|error| error.to_string().contains("--port")));
    std::thread::spawn(move || server.serve(&contents));
    let get = |path: &str| {
        let mut stream = std::net::TcpStream::connect(address)?;
        write!(stream, "GET {path} HTTP/1.0\r\n\r\n")?;
        std::io::read_to_string(stream)
    };
    assert!(get("/")?.ends_with("\r\n\r\nindex.html"));
    assert!(get("/game.wasm?try=1")?.contains("Content-Type: application/wasm"));
    assert!(get("/../Cargo.toml")?.starts_with("HTTP/1.0 404"));
    Ok(())
}
