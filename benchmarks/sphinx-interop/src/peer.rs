//! The Java side, as a child process that answers one line with one line.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use crate::Outcome;

pub struct Peer {
    child: Child,
    requests: ChildStdin,
    answers: BufReader<ChildStdout>,
}

impl Peer {
    pub fn start(command: &[String]) -> Outcome<Self> {
        let (program, arguments) = command
            .split_first()
            .ok_or("start this with: benchmarks/run sphinx-interop")?;
        let mut child = Command::new(program)
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let requests = child.stdin.take().ok_or("no pipe to Java")?;
        let answers = BufReader::new(child.stdout.take().ok_or("no pipe from Java")?);
        Ok(Self {
            child,
            requests,
            answers,
        })
    }

    /// Sends a request of `SphinxPeer`, and returns the hexadecimal fields of its answer.
    pub fn ask<const N: usize>(&mut self, verb: &str, fields: &[&[u8]]) -> Outcome<[Vec<u8>; N]> {
        let fields: Vec<String> = fields.iter().map(hex::encode).collect();
        writeln!(self.requests, "{verb} {}", fields.join(" "))?;
        let mut line = String::new();
        if self.answers.read_line(&mut line)? == 0 {
            return Err(format!("Java ended at '{verb}'").into());
        }
        let answer: Vec<Vec<u8>> = line
            .trim_end_matches(['\r', '\n'])
            .split(' ')
            .map(hex::decode)
            .collect::<Result<_, _>>()?;
        answer
            .try_into()
            .map_err(|_| format!("Java's answer to '{verb}' has not {N} fields").into())
    }

    pub fn finish(mut self) -> Outcome<()> {
        drop(self.requests);
        self.child.wait()?;
        Ok(())
    }
}
