//! A random path, and what each implementation does along it.

use sphinx_packet::crypto::{PrivateKey, PublicKey};
use sphinx_packet::header::delays::Delay;
use sphinx_packet::payload::Payload;
use sphinx_packet::route::{Destination, DestinationAddressBytes, Node, NodeAddressBytes};
use sphinx_packet::version::Version;
use sphinx_packet::{ProcessedPacketData, SphinxPacket, SphinxPacketBuilder};

use crate::peer::Peer;
use crate::Outcome;

pub struct Path {
    pub version: Version,
    pub keys: Vec<PrivateKey>,
    pub nodes: Vec<Node>,
    pub delays: Vec<Delay>,
    pub destination: Destination,
}

pub fn random_bytes() -> [u8; 32] {
    PrivateKey::random().to_bytes()
}

impl Path {
    pub fn random(version: u16, hops: usize) -> Self {
        let keys: Vec<PrivateKey> = (0..hops).map(|_| PrivateKey::random()).collect();
        let node = |key| {
            Node::new(
                NodeAddressBytes::from_bytes(random_bytes()),
                PublicKey::from(key),
            )
        };
        let delay = |_| Delay::from_bytes(std::array::from_fn(|i| random_bytes()[i]));
        Self {
            version: Version::new(version),
            nodes: keys.iter().map(node).collect(),
            delays: (0..hops).map(delay).collect(),
            destination: Destination::new(
                DestinationAddressBytes::from_bytes(random_bytes()),
                std::array::from_fn(|i| random_bytes()[i]),
            ),
            keys,
        }
    }

    /// The route as `SphinxPeer` reads it.
    pub fn encode(&self) -> Vec<u8> {
        let mut out = self.version.value().to_be_bytes().to_vec();
        out.extend(self.destination.address.as_bytes());
        out.extend(self.destination.identifier);
        for (node, delay) in self.nodes.iter().zip(&self.delays) {
            out.extend(node.address.as_bytes());
            out.extend(node.pub_key.as_bytes());
            out.extend(delay.to_bytes());
        }
        out
    }

    pub fn build(&self, message: &[u8], size: usize) -> Outcome<Vec<u8>> {
        let builder = SphinxPacketBuilder::new()
            .with_version(self.version)
            .with_payload_size(size);
        Ok(builder
            .build_packet(message, &self.nodes, &self.destination, &self.delays)?
            .to_bytes())
    }

    /// Has both implementations unwrap the packet at every hop, and returns the last payload if they agree throughout.
    pub fn follow(&self, java: &mut Peer, packet: &[u8]) -> Outcome<Payload> {
        let mut current = packet.to_vec();
        for (i, key) in self.keys.iter().enumerate() {
            let theirs = java.ask::<3>("unwrap", &[key.as_bytes(), &current])?;
            match SphinxPacket::from_bytes(&current)?.process(key)?.data {
                ProcessedPacketData::ForwardHop {
                    next_hop_packet,
                    next_hop_address,
                    delay,
                } => {
                    assert_eq!(next_hop_address, self.nodes[i + 1].address);
                    assert_eq!(delay.to_nanos(), self.delays[i].to_nanos());
                    current = next_hop_packet.to_bytes();
                    assert_eq!(
                        theirs,
                        [
                            &next_hop_address.as_bytes()[..],
                            &delay.to_bytes(),
                            &current
                        ]
                    );
                }
                ProcessedPacketData::FinalHop {
                    destination,
                    identifier,
                    payload,
                } => {
                    assert_eq!(i + 1, self.keys.len());
                    assert_eq!(destination, self.destination.address);
                    assert_eq!(identifier, self.destination.identifier);
                    assert_eq!(
                        theirs,
                        [&destination.as_bytes()[..], &identifier, payload.as_bytes()]
                    );
                    return Ok(payload);
                }
            }
        }
        Err("the packet did not end at its last hop".into())
    }
}
