//! Checks that Mixloom and the crate read each other's packets and reply blocks, and then times both.

mod path;
mod peer;

use std::hint::black_box;
use std::time::{Duration, Instant};

use path::{random_bytes, Path};
use peer::Peer;
use sphinx_packet::payload::PAYLOAD_OVERHEAD_SIZE;
use sphinx_packet::{ProcessedPacketData, SURBMaterial, SphinxPacket, SURB};

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

const TIMED_PAYLOAD: usize = 1024;
const WARM_UP: Duration = Duration::from_secs(5);
const ROUND: Duration = Duration::from_millis(300);
const ROUNDS: usize = 11;

fn main() -> Outcome<()> {
    let mut java = Peer::start(&std::env::args().skip(1).collect::<Vec<_>>())?;
    let mut cases = 0;
    for version in [259, 260] {
        for hops in 1..=5 {
            for size in [33, 161, 1024, 4099] {
                for length in [0, size / 3, size - PAYLOAD_OVERHEAD_SIZE] {
                    let path = Path::random(version, hops);
                    let message: Vec<u8> =
                        random_bytes().into_iter().cycle().take(length).collect();
                    packets(&mut java, &path, &message, size)?;
                    replies(&mut java, &path, &message, size)?;
                    cases += 1;
                }
            }
        }
    }
    println!("Packets and reply blocks agree in both directions on {cases} random paths.\n");
    race(&mut java)?;
    java.finish()
}

fn number(value: usize) -> [u8; 8] {
    (value as u64).to_be_bytes()
}

fn packets(java: &mut Peer, path: &Path, message: &[u8], size: usize) -> Outcome<()> {
    let [from_java] = java.ask("build", &[&path.encode(), message, &number(size)])?;
    for packet in [from_java, path.build(message, size)?] {
        let payload = path.follow(java, &packet)?;
        assert_eq!(java.ask::<1>("unpad", &[payload.as_bytes()])?, [message]);
        assert_eq!(payload.recover_plaintext()?, message);
    }
    Ok(())
}

fn replies(java: &mut Peer, path: &Path, message: &[u8], size: usize) -> Outcome<()> {
    let single_seed = path.version.uses_single_seed_surb();

    // Java makes the block, the crate replies, and Java reads.
    let [block, recovery] = java.ask("block", &[&path.encode()])?;
    let (packet, first_hop) = SURB::from_bytes(&block)?.use_surb(message, size)?;
    assert_eq!(first_hop, path.nodes[0].address);
    let payload = path.follow(java, &packet.to_bytes())?;
    let [read] = if single_seed {
        java.ask("recover", &[&recovery, payload.as_bytes()])?
    } else {
        java.ask("unpad", &[payload.as_bytes()])?
    };
    assert_eq!(read, message);

    // And the other way round.
    let material = SURBMaterial::new(
        path.nodes.clone(),
        path.delays.clone(),
        path.destination.clone(),
        path.version,
    );
    let (block, recovery) = if single_seed {
        material
            .construct_recoverable_SURB()
            .map(|(block, recovery)| (block, Some(recovery)))?
    } else {
        (material.construct_SURB()?, None)
    };
    let [first_hop, packet] = java.ask("reply", &[&block.to_bytes(), message, &number(size)])?;
    assert_eq!(first_hop, path.nodes[0].address.as_bytes());
    let payload = path.follow(java, &packet)?;
    let read = match recovery {
        Some(recovery) => recovery.recover_plaintext(payload)?,
        None => payload.recover_plaintext()?,
    };
    assert_eq!(read, message);
    Ok(())
}

/// Both sides go from bytes to bytes, and unwrap at the first of three hops.
fn race(java: &mut Peer) -> Outcome<()> {
    let path = Path::random(260, 3);
    let message = vec![7; TIMED_PAYLOAD - PAYLOAD_OVERHEAD_SIZE];
    let packet = path.build(&message, TIMED_PAYLOAD)?;
    println!("Three hops, {TIMED_PAYLOAD}-byte payload; medians of {ROUNDS} alternating rounds.");
    println!(
        "{:<8}{:>10}{:>12}{:>16}",
        "", "crate µs", "Mixloom µs", "crate / Mixloom"
    );
    compare(java, "unwrap", || {
        match SphinxPacket::from_bytes(black_box(&packet))?
            .process(&path.keys[0])?
            .data
        {
            ProcessedPacketData::ForwardHop {
                next_hop_packet, ..
            } => Ok(next_hop_packet.to_bytes()),
            ProcessedPacketData::FinalHop { .. } => Err("the packet ended early".into()),
        }
    })?;
    compare(java, "build", || {
        path.build(black_box(&message), TIMED_PAYLOAD)
    })
}

fn compare(java: &mut Peer, name: &str, operation: impl Fn() -> Outcome<Vec<u8>>) -> Outcome<()> {
    let mut time_java = |time: Duration| -> Outcome<f64> {
        let [nanos] = java.ask(
            &format!("time-{name}"),
            &[&number(time.as_nanos().try_into()?)],
        )?;
        Ok(u64::from_be_bytes(nanos[..].try_into()?) as f64 / 1e3)
    };
    time_java(WARM_UP)?;
    let (mut rust, mut mixloom) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        let (start, mut count) = (Instant::now(), 0);
        while start.elapsed() < ROUND {
            black_box(operation()?);
            count += 1;
        }
        rust.push(start.elapsed().as_secs_f64() * 1e6 / f64::from(count));
        mixloom.push(time_java(ROUND)?);
    }
    let (rust, mixloom) = (median(rust), median(mixloom));
    println!(
        "{name:<8}{rust:>10.1}{mixloom:>12.1}{:>16.2}",
        rust / mixloom
    );
    Ok(())
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
