package org.mixloom.infoservice.internal;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.mixloom.api.GlobalId;
import org.mixloom.core.internal.directory.Directory;

/** A service's board: the latest posts of each admitted mix, in a file for each. One thread uses it. */
final class BoardStore {
    private record Held(String topic, long sequence, Signed post) {}

    /** The posts of one mix, oldest first. */
    private record Shelf(List<Held> posts) {}

    private Charter charter;
    private final Path folder;
    private final Map<GlobalId, Shelf> shelves = new TreeMap<>();

    BoardStore(Charter charter, Path dataDir) throws IOException {
        this.charter = charter;
        this.folder = dataDir.resolve("board");
        amend(charter);
    }

    /** Shows the posts of the mixes that are admitted now. */
    void amend(Charter amended) throws IOException {
        charter = amended;
        Set<GlobalId> admitted =
                amended.admitted().stream().map(Directory.Admitted::id).collect(Collectors.toSet());
        shelves.keySet().retainAll(admitted);
        for (GlobalId mix : admitted) {
            if (!shelves.containsKey(mix)) {
                fileOf(mix).read().ifPresent(shelf -> shelves.put(mix, shelf));
            }
        }
    }

    /** A full shelf loses its oldest post, which then cannot be replayed: it is older than all that remain. */
    void post(Signed signed) throws IOException {
        charter.requireAdmitted(signed);
        Protocol.PostBody body = signed.open(Protocol.POST);
        var offered = new Held(body.topic(), body.sequence(), signed);
        var posts = new ArrayList<>(
                shelves.getOrDefault(signed.signer(), new Shelf(List.of())).posts());
        if (posts.contains(offered)) {
            return;
        }
        Optional<Held> replaced = posts.stream()
                .filter(held -> held.topic().equals(body.topic()))
                .findFirst()
                .or(() -> posts.size() < Protocol.MAX_TOPICS ? Optional.empty() : Optional.of(posts.get(0)));
        if (replaced.isPresent() && replaced.get().sequence() >= body.sequence()) {
            throw Refusal.stale("a newer post has replaced this one");
        }
        replaced.ifPresent(posts::remove);
        posts.add(offered);
        posts.sort(Comparator.comparingLong(Held::sequence));
        var shelf = new Shelf(posts);
        fileOf(signed.signer()).write(shelf);
        shelves.put(signed.signer(), shelf);
    }

    Protocol.Posts read(String topic) {
        return new Protocol.Posts(shelves.values().stream()
                .flatMap(shelf -> shelf.posts().stream())
                .filter(held -> held.topic().equals(topic))
                .map(Held::post)
                .toList());
    }

    private StateFile<Shelf> fileOf(GlobalId mix) {
        return new StateFile<>(folder.resolve(mix + ".json"), Shelf.class);
    }
}
