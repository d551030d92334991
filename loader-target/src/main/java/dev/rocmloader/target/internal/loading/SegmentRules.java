package dev.rocmloader.target.internal.loading;

import dev.rocmloader.target.internal.elf.Elf;
import dev.rocmloader.target.internal.elf.Section;
import dev.rocmloader.target.internal.elf.Segment;
import java.util.ArrayList;
import java.util.List;

/**
 * Checks a code object's segments. The loader allocates from the first to the last, and copies each
 * without a bound. They must also agree with the sections, as its parts read either.
 */
final class SegmentRules {
  /** Linkers pad a segment to at most this page size. */
  private static final int PAGE = 1 << 16;

  private final SectionRules rules;
  private final List<Segment> loaded = new ArrayList<>();

  /** The address after the last byte that is loaded. The first is at 0. */
  private long end;

  SegmentRules(SectionRules rules) {
    this.rules = rules;
    long table = rules.elf.get(Elf.Field.SEGMENT_TABLE);
    List<Segment> all = rules.elf.segments();
    long room = rules.extent - (long) all.size() * Segment.BYTES;
    rules.require(
        table >= Elf.HEADER_BYTES && table % 8 == 0 && table <= room,
        Elf.Field.SEGMENT_TABLE.at,
        "the program headers are misplaced");
    for (Segment segment : all) {
      if (segment.type() == Segment.PT_LOAD) {
        add(inFile(segment));
      } else if (segment.type() == Segment.PT_NOTE) {
        checkNotes(inFile(segment));
      }
    }
    rules.require(!loaded.isEmpty(), table, "no segment is loaded");
    checkSections();
  }

  boolean holds(long address, long length) {
    return address >= 0 && address < end && length <= end - address;
  }

  private Segment inFile(Segment segment) {
    rules.require(
        (segment.offset() | segment.address() | segment.fileSize() | segment.size()) >>> 40 == 0
            && segment.offset() + segment.fileSize() <= rules.extent,
        segment.at(),
        "a segment lies outside the file");
    return segment;
  }

  private void add(Segment segment) {
    rules.require(segment.fileSize() <= segment.size(), segment.at(), "a segment overflows");
    long gap = segment.address() - end;
    long most = loaded.isEmpty() ? 0 : 2 * Math.max(PAGE, segment.alignment());
    rules.require(
        gap >= 0 && gap <= most, segment.at(), "a segment does not follow the one before");
    loaded.add(segment);
    end = segment.address() + segment.size();
  }

  /** We read notes from the sections, and comgr from the segments. */
  private void checkNotes(Segment segment) {
    long next = segment.offset();
    for (Section section : rules.elf.sections()) {
      if (section.type() == Section.SHT_NOTE && section.offset() == next) {
        next = section.end();
      }
    }
    boolean aligned = segment.alignment() == 4 || segment.alignment() == 8;
    rules.require(
        next == segment.offset() + segment.fileSize() && aligned,
        segment.at(),
        "the note segment does not match the note sections");
  }

  private void checkSections() {
    long used = 0;
    for (Section section : rules.elf.sections()) {
      if (section.has(Section.SHF_ALLOC) && section.size() > 0) {
        boolean held = loaded.stream().anyMatch(segment -> places(segment, section));
        rules.require(held, section.at(), "a section is not where its segment puts it");
        used = Math.max(used, section.address() + section.size());
      }
    }
    // The loader would fill that much of the host's memory.
    long last = loaded.get(loaded.size() - 1).at();
    rules.require(end - used <= PAGE, last, "a segment is far larger than its sections");
  }

  private static boolean places(Segment segment, Section section) {
    long start = section.address() - segment.address();
    long room = section.isInFile() ? segment.fileSize() : segment.size();
    return start >= 0
        && start + section.size() <= room
        && (!section.isInFile() || section.offset() == segment.offset() + start);
  }
}
