//! Who may use the page: the token, and the checks that keep other web sites out.

use std::fs::OpenOptions;
use std::io::{self, Write};
use std::net::IpAddr;
use std::path::Path;

use hyper::header::{HOST, HeaderMap, ORIGIN};
use hyper::http::uri::Authority;
use subtle::ConstantTimeEq;

const TOKEN_LENGTH: usize = 32;

pub(super) fn random_token() -> io::Result<String> {
    let mut bytes = [0; TOKEN_LENGTH / 2];
    getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}

/// Reads the file's token, or else makes the file with a new one, for its owner alone.
pub(super) fn kept_token(file: &Path) -> io::Result<String> {
    let mut options = OpenOptions::new();
    options.write(true).create_new(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    match options.open(file) {
        Ok(mut new) => writeln!(new, "{}", random_token()?)?,
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
        Err(error) => return Err(error),
    }
    let text = std::fs::read_to_string(file)?;
    let token = text.trim();
    if token.len() != TOKEN_LENGTH || !token.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return Err(io::Error::new(io::ErrorKind::InvalidData, "it holds no token: name a new file"));
    }
    Ok(token.into())
}

/// Says why a request that came in at the address `local` is refused, if it is.
pub(super) fn refusal(headers: &HeaderMap, local: IpAddr, given: &str, token: &str) -> Option<&'static str> {
    let host = headers.get(HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
    if !is_own_host(host, local) {
        return Some("Wrong Host: open this page by its IP address, or as localhost.");
    }
    if headers.get(ORIGIN).is_some_and(|origin| origin != format!("http://{host}").as_str()) {
        return Some("Wrong Origin: another site may not use this page.");
    }
    if !bool::from(given.as_bytes().ct_eq(token.as_bytes())) {
        return Some("Wrong token: open the address that the program printed.");
    }
    None
}

/// Any other name could be one that a web site has pointed at this machine. The port may differ, as it
/// does through a tunnel.
fn is_own_host(host: &str, local: IpAddr) -> bool {
    let Ok(authority) = host.parse::<Authority>() else { return false };
    let name = authority.host();
    let address = name.trim_matches(['[', ']']).parse::<IpAddr>();
    name.eq_ignore_ascii_case("localhost")
        || address.is_ok_and(|address| address.is_loopback() || address == local.to_canonical())
}
