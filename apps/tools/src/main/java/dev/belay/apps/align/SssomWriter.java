package dev.belay.apps.align;

import java.io.IOException;
import java.io.Writer;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import org.eclipse.rdf4j.model.vocabulary.SKOS;

/** Writes an SSSOM mapping set. Its ids must be prefixed, so each namespace is given a prefix. */
final class SssomWriter {
  /** The namespace of ids that are not IRIs. "left:" or "right:" follows it. */
  private static final String PLAIN_IDS = "urn:belay:";

  /** Up to the last '#', '/' or ':', and then an OBO prefix such as GO_ if there is one. */
  private static final Pattern NAMESPACE = Pattern.compile(".*[#/:](?=.)((?<=/obo/)[A-Za-z]+_(?=.))?|.*[#/:]");

  /** The first word of a namespace's last part that has one. */
  private static final Pattern NAME = Pattern.compile("([A-Za-z][A-Za-z0-9]*)[^#/:]*[^A-Za-z]*$");

  private final Map<String, String> prefixByNamespace = new LinkedHashMap<>();

  /** The prefixes in use, starting with those that SSSOM defines. */
  private final Set<String> prefixes =
      new HashSet<>(Set.of("linkml", "owl", "rdf", "rdfs", "semapv", "skos", "sssom", "xsd"));

  private SssomWriter() {}

  static void write(Writer out, List<Pair> pairs, boolean withLabels) throws IOException {
    SssomWriter writer = new SssomWriter();
    for (Pair pair : pairs) {
      writer.curie(pair.leftId(), "left");
      writer.curie(pair.rightId(), "right");
    }
    writer.metadata(out);
    out.write("subject_id\tpredicate_id\tobject_id\tmapping_justification\tsimilarity_score");
    out.write(withLabels ? "\tsubject_label\tobject_label\n" : "\n");
    for (Pair pair : pairs) {
      out.write(writer.curie(pair.leftId(), "left") + "\tskos:exactMatch\t" + writer.curie(pair.rightId(), "right"));
      out.write("\tsemapv:LexicalSimilarityThresholdMatching\t" + pair.scoreText());
      out.write(withLabels ? '\t' + PairTable.labelCells(pair) + '\n' : "\n");
    }
  }

  /** An IRI holds no quote and no backslash, so YAML needs no escapes. */
  private void metadata(Writer out) throws IOException {
    out.write("#curie_map:\n#  skos: \"" + SKOS.NAMESPACE + "\"\n");
    for (Map.Entry<String, String> entry : prefixByNamespace.entrySet()) {
      out.write("#  \"" + entry.getValue() + "\": \"" + entry.getKey() + "\"\n");
    }
    out.write("#mapping_set_id: https://w3id.org/sssom/mappings/" + UUID.randomUUID() + "\n");
    out.write("#license: https://w3id.org/sssom/license/unspecified\n");
    out.write("#mapping_tool: Belay\n");
  }

  /** A prefix starts with a letter, so no spreadsheet takes the result for a formula. */
  private String curie(String id, String side) {
    String reference = Iris.of(id);
    String iri = reference.contains(":") ? reference : PLAIN_IDS + side + ":" + reference;
    String namespace = NAMESPACE.matcher(iri).results().findFirst().orElseThrow().group();
    return prefixByNamespace.computeIfAbsent(namespace, this::newPrefix) + ":" + iri.substring(namespace.length());
  }

  private String newPrefix(String namespace) {
    String name = NAME.matcher(namespace).results().findFirst().orElseThrow().group(1);
    String prefix = name;
    for (int number = 2; !prefixes.add(prefix); number++) {
      prefix = name + number;
    }
    return prefix;
  }
}
