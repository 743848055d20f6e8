use dropbag_pack::container::SCHEMA_TAG;
use dropbag_pack::{Blob, PackWriter};
use memchr::memmem;
use object::macho::{CPU_TYPE_ARM64, CPU_TYPE_X86_64};
use sha2::{Digest, Sha256};

use super::payload::find_payload;
use super::writer::{require_current_schema, seal_image};

const PAGE_BYTES: u64 = 0x4000;

fn write_pack(content: &str) -> Vec<u8> {
    let mut writer = PackWriter::default();
    writer.put_blob(Blob("content"), content.into());
    writer.finish()
}

fn build_image(magic: &[u8]) -> Vec<u8> {
    [magic, SCHEMA_TAG.as_bytes()].concat()
}

fn append_words(image: &mut Vec<u8>, words: &[u32]) {
    image.extend(words.iter().flat_map(|word| word.to_le_bytes()));
}

fn append_name(image: &mut Vec<u8>, name: &str) {
    image.extend(format!("{name:\0<16}").bytes());
}

fn append_segment(image: &mut Vec<u8>, name: &str, offset: u64, section_count: u32) {
    append_words(image, &[0x19, 72 + 80 * section_count]);
    append_name(image, name);
    for field in [offset, PAGE_BYTES, offset, PAGE_BYTES] {
        image.extend(field.to_le_bytes());
    }
    append_words(image, &[5, 5, section_count, 0]);
}

/// A Mach-O executable with one section of code, which starts `padding` bytes after the load commands.
fn build_macho(cpu_type: u32, padding: u32) -> Vec<u8> {
    let commands_length = 152 + 72 + 16;
    let code_offset = 32 + commands_length + padding;
    let mut image = Vec::new();
    append_words(
        &mut image,
        &[0xfeed_facf, cpu_type, 0, 2, 3, commands_length, 0, 0],
    );
    append_segment(&mut image, "__TEXT", 0, 1);
    append_name(&mut image, "__text");
    append_name(&mut image, "__TEXT");
    append_words(
        &mut image,
        &[
            code_offset,
            0,
            SCHEMA_TAG.len() as u32,
            0,
            code_offset,
            0,
            0,
            0,
            0,
            0,
            0,
            0,
        ],
    );
    append_segment(&mut image, "__LINKEDIT", PAGE_BYTES, 0);
    // LC_CODE_SIGNATURE, as the linker writes it.
    append_words(
        &mut image,
        &[0x1d, 16, PAGE_BYTES as u32 + 16, PAGE_BYTES as u32 - 16],
    );
    image.resize(code_offset as usize, 0);
    image.extend(SCHEMA_TAG.as_bytes());
    image.resize(2 * PAGE_BYTES as usize, 0);
    image
}

#[test]
fn pack_is_found_in_each_systems_executable() {
    let pack = write_pack("season");
    for image in [
        build_image(b"\x7fELF"),
        build_image(b"MZ"),
        build_macho(CPU_TYPE_X86_64.0, 0),
        build_macho(CPU_TYPE_ARM64.0, 4096),
    ] {
        assert!(find_payload(&image).is_none());
        let sealed = seal_image(image, &pack).unwrap();
        assert_eq!(find_payload(&sealed).unwrap().pack, pack);
    }
}

#[test]
fn apple_silicon_signature_has_the_hash_of_each_page() {
    let sealed = seal_image(build_macho(CPU_TYPE_ARM64.0, 4096), &write_pack("season")).unwrap();
    let signature_offset = memmem::rfind(&sealed, &0xfade_0cc0_u32.to_be_bytes()).unwrap();
    let (content, signature) = sealed.split_at(signature_offset);
    for page in content.chunks(4096) {
        assert!(memmem::find(signature, &Sha256::digest(page)).is_some());
    }
}

#[test]
fn apple_silicon_executable_without_header_padding_is_rejected() {
    let error = seal_image(build_macho(CPU_TYPE_ARM64.0, 48), &write_pack("season")).unwrap_err();
    assert!(error.to_string().contains("48 bytes of padding"), "{error}");
}

#[test]
fn built_in_and_previous_packs_are_removed() {
    let image = [
        build_image(b"MZ"),
        write_pack("built-in secret"),
        b"code".to_vec(),
    ]
    .concat();
    let first = seal_image(image.clone(), &write_pack("previous secret")).unwrap();
    let second = seal_image(first, &write_pack("season")).unwrap();
    assert_eq!(memmem::find(&second, b"secret"), None);
    assert_eq!(second, seal_image(image, &write_pack("season")).unwrap());
}

#[test]
fn server_of_another_schema_is_rejected() {
    let error = require_current_schema(b"\x7fELF dropbag-schema-0").unwrap_err();
    assert!(
        error.to_string().contains("does not read this pack schema"),
        "{error}"
    );
}
